package dev.fermata.processor.translate;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.lang.model.element.VariableElement;

/**
 * Translates a switch to a switch statement. A step that resumes enters it again with the same selector, which is
 * harmless for constants; a {@link PatternSwitch} first finds the number of its arm.
 */
final class Switches {
    private final Translation t;

    Switches(Translation translation) {
        this.t = translation;
    }

    /** What a statement and an expression have in common. */
    record Shape(Tree tree, ExpressionTree selector, List<? extends CaseTree> cases, boolean exhaustive) {
        boolean fallsThrough() {
            return !Cases.hasArrow(cases.get(0));
        }
    }

    void statement(SwitchTree tree) {
        Shape shape = new Shape(tree, tree.getExpression(), tree.getCases(), t.flow.isExhaustive(tree));
        Target target = t.jumps.breaksTo(tree, Target.unlabelled());
        t.out.add(translate(shape, target, value -> {
            throw new IllegalStateException("a switch statement has no value");
        }));
    }

    Code expression(SwitchExpressionTree tree) {
        Local result = t.locals.blank("chosen", t.file.type(tree), tree);
        Target end = Target.generated(t.member.names, "choice");
        Consumer<ExpressionTree> assign =
                value -> t.out.add(Stmt.evaluate(Code.assign(result, t.expressions.lower(value))));
        t.jumps.yieldsTo(tree, value -> {
            assign.accept(value);
            t.out.add(new Stmt.Break(end, Marks.NO_LINE));
        });
        Stmt.Switch choice = translate(shapeOf(tree), Target.unlabelled(), assign);
        Stmt shorter = choice.fallsThrough() ? choice : choice.map(arm -> withoutLastBreak(arm, end), code -> code);
        t.out.add(Reachability.names(shorter, end) ? new Stmt.Labelled(end, Stmt.Block.of(shorter)) : shorter);
        return Code.of(result);
    }

    /** {@code return switch (...)}, where every value is a {@code result(...)}. */
    void returning(SwitchExpressionTree tree) {
        Consumer<ExpressionTree> giveBack = value -> t.jumps.giveBack(value, t.file.line(value));
        t.jumps.yieldsTo(tree, giveBack);
        t.out.add(translate(shapeOf(tree), Target.unlabelled(), giveBack));
    }

    private static Shape shapeOf(SwitchExpressionTree tree) {
        return new Shape(tree, tree.getExpression(), tree.getCases(), true);
    }

    private static Stmt.Block withoutLastBreak(Stmt.Block arm, Target end) {
        int last = Reachability.lastStatement(arm);
        if (last < 0
                || !(arm.statements().get(last) instanceof Stmt.Break jump)
                || !jump.target().equals(end)) {
            return arm;
        }
        List<Stmt> rest = new ArrayList<>(arm.statements());
        rest.remove(last);
        return Stmt.Block.of(rest);
    }

    private Stmt.Switch translate(Shape shape, Target target, Consumer<ExpressionTree> receiver) {
        boolean numbered =
                t.suspensions.inAny(shape.cases) && shape.cases.stream().anyMatch(Cases::hasPattern);
        Code selector = numbered ? new PatternSwitch(t, shape).select() : selector(shape);
        shape.cases.forEach(arm -> widenShared(arm, shape.tree));
        List<Stmt.Arm> arms = new ArrayList<>();
        for (CaseTree arm : shape.cases) {
            int number = arms.size() + 1;
            Code label = numbered ? Code.of(number == shape.cases.size() ? "default" : "case " + number) : label(arm);
            arms.add(new Stmt.Arm(label, t.out.block(() -> body(shape, number - 1, receiver))));
        }
        // An enum may gain constants after this is compiled, and javac only adds that check to an expression.
        if (!numbered && shape.tree instanceof SwitchExpressionTree && !takesAll(shape, shape.cases)) {
            arms.add(noMatch(shape));
        }
        return new Stmt.Switch(target, selector, arms, shape.fallsThrough(), shape.exhaustive);
    }

    boolean takesAll(Shape shape, List<? extends CaseTree> cases) {
        return cases.stream().anyMatch(arm -> Cases.takesRest(t.file, arm, shape.selector));
    }

    Stmt.Arm noMatch(Shape shape) {
        boolean isNew = t.file.facts().hasMatchException();
        String type = isNew ? "java.lang.MatchException" : "java.lang.IncompatibleClassChangeError";
        Code error = Code.at(
                t.file.line(shape.tree),
                "new ",
                t.spelling.name(type, t.file.start(shape.tree)),
                isNew ? "(null, null)" : "()");
        return new Stmt.Arm(Code.of("default"), Stmt.Block.of(Stmt.raise(error)));
    }

    private Code selector(Shape shape) {
        ExpressionTree selector = Syntax.skipParentheses(shape.selector);
        return t.operands.isStable(selector, t.file.end(shape.tree))
                ? t.copy(selector)
                : Code.of(t.expressions.hold(selector, "selector"));
    }

    private Code label(CaseTree arm) {
        ExpressionTree guard = Cases.guard(arm);
        Code label = label(arm, t::copy);
        return guard == null ? label : Code.of(label, " when ", t.copyGuard(guard));
    }

    /** The case's labels, without its guard. */
    static Code label(CaseTree arm, Function<Tree, Code> copier) {
        List<Tree> labels = Cases.labels(arm);
        if (Cases.isDefault(arm)) {
            return Code.of(labels.size() == 1 ? "default" : "case null, default");
        }
        Code code = Code.of("case ", copier.apply(labels.get(0)));
        for (Tree label : labels.subList(1, labels.size())) {
            code = Code.of(code, ", ", copier.apply(label));
        }
        return code;
    }

    /** A variable that one group declares and a later one uses must be restored whichever is entered. */
    private void widenShared(CaseTree arm, Tree choice) {
        for (Tree statement : Cases.body(arm)) {
            if (statement instanceof VariableTree tree
                    && t.file.symbol(tree) instanceof VariableElement variable
                    && variable.getConstantValue() == null
                    && t.variables.lastUse(variable) >= t.file.end(arm)) {
                t.locals.widen(tree, choice);
            }
        }
    }

    private void body(Shape shape, int index, Consumer<ExpressionTree> receiver) {
        CaseTree arm = shape.cases.get(index);
        if (!Cases.hasArrow(arm)) {
            ExpressionTree guard = Cases.guard(arm);
            List<Tree> labels = Cases.labels(arm);
            int from = Math.max(t.file.start(arm), t.file.end(guard != null ? guard : labels.get(labels.size() - 1)));
            int to = index + 1 < shape.cases.size() ? t.file.start(shape.cases.get(index + 1)) : t.file.end(shape.tree);
            t.statements.list(arm.getStatements(), from, to);
        } else if (arm.getBody() instanceof ExpressionTree value) {
            receiver.accept(value);
        } else {
            t.statements.contents((StatementTree) arm.getBody());
        }
    }
}
