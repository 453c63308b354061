package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.lang.model.element.Element;

/**
 * Finds the number of the arm that a pattern switch takes. Matching calls accessors and guards, so it must happen only
 * once. The matching is left to javac, in a switch of its own; a guard that awaits ends that switch, and if it fails,
 * the next one tries the remaining cases.
 *
 * <pre>{@code
 * switch (s) { case Dot d -> A; ... }   =>   switch (s) { case Dot dMatch -> { d = dMatch; arm = 1; } ... }
 * }</pre>
 */
final class PatternSwitch {
    private final Translation t;
    private final Switches.Shape shape;
    private final Local selector;
    private final Local taken;

    PatternSwitch(Translation translation, Switches.Shape shape) {
        this.t = translation;
        this.shape = shape;
        this.selector = t.expressions.hold(Syntax.skipParentheses(shape.selector()), "selector");
        this.taken = t.locals.hold("arm", VarType.INT, Code.of("0"));
    }

    /** Adds the matching, and gives the number, counted from 1. */
    Code select() {
        shape.cases().forEach(t.locals::separate);
        int from = 0;
        while (from < shape.cases().size()) {
            int first = from;
            int end = first + 1;
            while (end < shape.cases().size() && !guardMoves(shape.cases().get(end - 1))) {
                end++;
            }
            int to = end;
            if (first == 0) {
                match(first, to);
            } else {
                t.out.add(new Stmt.If(Code.of(taken, " == 0"), t.out.block(() -> match(first, to)), Stmt.Block.EMPTY));
            }
            from = to;
        }
        if (guardMoves(shape.cases().get(from - 1))) {
            t.out.add(new Stmt.If(
                    Code.of(taken, " == 0"), t.switches.noMatch(shape).body(), Stmt.Block.EMPTY));
        }
        return Code.of(taken);
    }

    /** A guard can neither suspend nor assign a variable that is declared outside it. */
    private boolean guardMoves(CaseTree arm) {
        ExpressionTree guard = Cases.guard(arm);
        return guard != null
                && (t.holdsAwait(guard)
                        || Bindings.in(guard).stream()
                                .anyMatch(pattern -> t.variables.lastUse(t.file.symbol(pattern.getVariable()))
                                        >= t.file.end(guard)));
    }

    private void match(int from, int to) {
        List<? extends CaseTree> all = shape.cases();
        List<Stmt.Arm> arms = new ArrayList<>();
        for (int i = to; from == 0 && i < all.size(); i++) {
            // Only the first switch ever sees null.
            if (Cases.takesNull(all.get(i))) {
                arms.add(new Stmt.Arm(Code.of("case null"), Stmt.Block.of(take(i))));
            }
        }
        for (int i = from; i < to; i++) {
            arms.add(arm(i));
        }
        CaseTree last = all.get(to - 1);
        if (guardMoves(last)) {
            arms.add(new Stmt.Arm(Code.of("default"), Stmt.Block.EMPTY));
        } else if (from > 0 && !t.switches.takesAll(shape, all.subList(from, to))) {
            arms.add(t.switches.noMatch(shape));
        }
        Code chosen = Code.at(t.file.line(shape.tree()), selector);
        t.out.add(new Stmt.Switch(Target.unlabelled(), chosen, arms, false, true));
        ExpressionTree guard = Cases.guard(last);
        if (guard != null && guardMoves(last)) {
            Stmt.Block test = t.out.block(
                    () -> t.out.add(new Stmt.If(t.expressions.negated(guard), Stmt.evaluate(Code.assign(taken, "0")))));
            t.out.add(new Stmt.If(Code.of(taken, " == ", to), test, Stmt.Block.EMPTY));
        }
    }

    private Stmt take(int index) {
        return Stmt.evaluate(Code.assign(taken, index + 1));
    }

    private Stmt.Arm arm(int index) {
        CaseTree arm = shape.cases().get(index);
        Map<Tree, Code> patterns = new HashMap<>();
        Map<Element, Bindings.Widened> bindings = new HashMap<>();
        List<Stmt> body = new ArrayList<>();
        for (Tree label : Cases.labels(arm)) {
            for (BindingPatternTree pattern : Bindings.in(label)) {
                Bindings.Widened binding = Bindings.widen(t, pattern);
                patterns.put(pattern, binding.pattern());
                bindings.put(t.file.symbol(pattern.getVariable()), binding);
                body.add(Stmt.evaluate(binding.assignment()));
            }
        }
        body.add(take(index));
        Code label = Switches.label(arm, tree -> new Copier(t, patterns).copy(tree));
        ExpressionTree guard = Cases.guard(arm);
        if (guard != null) {
            // Without any guard, the case could hide the ones after it.
            Code test = guardMoves(arm) ? t.call("isRunning") : withMatches(bindings, () -> t.copyGuard(guard));
            label = Code.of(label, " when ", test);
        }
        return new Stmt.Arm(label, Stmt.Block.of(body));
    }

    /** In its guard, a pattern's variables haven't been assigned yet. */
    private Code withMatches(Map<Element, Bindings.Widened> bindings, Supplier<Code> copy) {
        bindings.forEach((variable, binding) -> t.member.locals.put(variable, binding.match()));
        Code guard = copy.get();
        bindings.forEach((variable, binding) -> t.member.locals.put(variable, binding.variable()));
        return guard;
    }
}
