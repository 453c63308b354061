package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.SourceFile;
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
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Switches.Shape shape;
    private final Local selector;
    private final Local taken;

    PatternSwitch(Lowering lowering, Switches.Shape shape) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.shape = shape;
        this.selector = lowering.expressions.hold(Syntax.skipParentheses(shape.selector()), "selector");
        this.taken = lowering.locals.hold("arm", VarType.INT, Code.of("0"));
    }

    /** Adds the matching, and gives the number, counted from 1. */
    Code select() {
        shape.cases().forEach(lowering.locals::separate);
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
                out.add(new Stmt.If(Code.of(taken, " == 0"), out.block(() -> match(first, to)), Stmt.Sequence.EMPTY));
            }
            from = to;
        }
        if (guardMoves(shape.cases().get(from - 1))) {
            out.add(new Stmt.If(
                    Code.of(taken, " == 0"), lowering.switches.noMatch(shape).body(), Stmt.Sequence.EMPTY));
        }
        return Code.of(taken);
    }

    /** A guard can neither suspend nor assign a variable that is declared outside it. */
    private boolean guardMoves(CaseTree arm) {
        ExpressionTree guard = Cases.guard(arm);
        return guard != null
                && (facts.holdsAwait(guard)
                        || Bindings.in(guard).stream()
                                .anyMatch(pattern -> facts.variables.lastUse(file.symbol(pattern.getVariable()))
                                        >= file.end(guard)));
    }

    private void match(int from, int to) {
        List<? extends CaseTree> all = shape.cases();
        List<Stmt.Arm> arms = new ArrayList<>();
        for (int i = to; from == 0 && i < all.size(); i++) {
            // Only the first switch ever sees null.
            if (Cases.takesNull(all.get(i))) {
                arms.add(new Stmt.Arm(Code.of("case null"), Stmt.Sequence.of(take(i))));
            }
        }
        for (int i = from; i < to; i++) {
            arms.add(arm(i));
        }
        CaseTree last = all.get(to - 1);
        if (guardMoves(last)) {
            arms.add(new Stmt.Arm(Code.of("default"), Stmt.Sequence.EMPTY));
        } else if (from > 0 && !lowering.switches.takesAll(shape, all.subList(from, to))) {
            arms.add(lowering.switches.noMatch(shape));
        }
        Code chosen = Code.at(file.line(shape.tree()), selector);
        out.add(new Stmt.Switch(Target.unlabelled(), chosen, arms, false, true));
        ExpressionTree guard = Cases.guard(last);
        if (guard != null && guardMoves(last)) {
            Stmt.Sequence test = out.block(() ->
                    out.add(new Stmt.If(lowering.expressions.negated(guard), Stmt.evaluate(Code.assign(taken, "0")))));
            out.add(new Stmt.If(Code.of(taken, " == ", to), test, Stmt.Sequence.EMPTY));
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
                Bindings.Widened binding = Bindings.widen(lowering, pattern);
                patterns.put(pattern, binding.pattern());
                bindings.put(file.symbol(pattern.getVariable()), binding);
                body.add(Stmt.evaluate(binding.assignment()));
            }
        }
        body.add(take(index));
        Code label = Switches.label(arm, tree -> new Copier(lowering, patterns).copy(tree));
        ExpressionTree guard = Cases.guard(arm);
        if (guard != null) {
            // Without any guard, the case could hide the ones after it.
            Code test = guardMoves(arm)
                    ? facts.call(MachineMethod.IS_RUNNING)
                    : withMatches(bindings, () -> lowering.copyGuard(guard));
            label = Code.of(label, " when ", test);
        }
        return new Stmt.Arm(label, Stmt.Sequence.of(body));
    }

    /** In its guard, a pattern's variables haven't been assigned yet. */
    private Code withMatches(Map<Element, Bindings.Widened> bindings, Supplier<Code> copy) {
        bindings.forEach((variable, binding) -> facts.member.locals.put(variable, binding.match()));
        Code guard = copy.get();
        bindings.forEach((variable, binding) -> facts.member.locals.put(variable, binding.variable()));
        return guard;
    }
}
