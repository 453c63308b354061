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
import dev.fermata.processor.source.SourceFile;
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
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;

    Switches(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    /** What a statement and an expression have in common. */
    record Shape(Tree tree, ExpressionTree selector, List<? extends CaseTree> cases, boolean exhaustive) {
        boolean fallsThrough() {
            return !Cases.hasArrow(cases.get(0));
        }
    }

    void statement(SwitchTree tree) {
        Shape shape = new Shape(tree, tree.getExpression(), tree.getCases(), facts.flow.isExhaustive(tree));
        Target target = lowering.jumps.breaksTo(tree, Target.unlabelled());
        out.add(translate(shape, target, value -> {
            throw new IllegalStateException("a switch statement has no value");
        }));
    }

    Code expression(SwitchExpressionTree tree) {
        Local result = lowering.locals.blank("chosen", file.type(tree), tree);
        Target end = Target.generated(facts.member.names, "choice");
        Consumer<ExpressionTree> assign =
                value -> out.add(Stmt.evaluate(Code.assign(result, lowering.expressions.lower(value))));
        lowering.jumps.yieldsTo(tree, value -> {
            assign.accept(value);
            out.add(new Stmt.Break(end, Marks.NO_LINE));
        });
        Stmt.Switch choice = translate(shapeOf(tree), Target.unlabelled(), assign);
        Stmt shorter = choice.fallsThrough() ? choice : choice.map(arm -> withoutLastBreak(arm, end), code -> code);
        out.add(Reachability.names(shorter, end) ? new Stmt.Labelled(end, Stmt.Sequence.of(shorter)) : shorter);
        return Code.of(result);
    }

    /** {@code return switch (...)}, where every value is a {@code result(...)}. */
    void returning(SwitchExpressionTree tree) {
        Consumer<ExpressionTree> giveBack = value -> lowering.jumps.giveBack(value, file.line(value));
        lowering.jumps.yieldsTo(tree, giveBack);
        out.add(translate(shapeOf(tree), Target.unlabelled(), giveBack));
    }

    private static Shape shapeOf(SwitchExpressionTree tree) {
        return new Shape(tree, tree.getExpression(), tree.getCases(), true);
    }

    private static Stmt.Sequence withoutLastBreak(Stmt.Sequence arm, Target end) {
        int last = Reachability.lastStatement(arm);
        if (last < 0
                || !(arm.statements().get(last) instanceof Stmt.Break jump)
                || !jump.target().equals(end)) {
            return arm;
        }
        List<Stmt> rest = new ArrayList<>(arm.statements());
        rest.remove(last);
        return Stmt.Sequence.of(rest);
    }

    private Stmt.Switch translate(Shape shape, Target target, Consumer<ExpressionTree> receiver) {
        boolean numbered =
                facts.suspensions.inAny(shape.cases) && shape.cases.stream().anyMatch(Cases::hasPattern);
        Code selector = numbered ? new PatternSwitch(lowering, shape).select() : selector(shape);
        shape.cases.forEach(arm -> widenShared(arm, shape.tree));
        List<Stmt.Arm> arms = new ArrayList<>();
        for (CaseTree arm : shape.cases) {
            int number = arms.size() + 1;
            Code label = numbered ? Code.of(number == shape.cases.size() ? "default" : "case " + number) : label(arm);
            arms.add(new Stmt.Arm(label, out.block(() -> body(shape, number - 1, receiver))));
        }
        // An enum may gain constants after this is compiled, and javac only adds that check to an expression.
        if (!numbered && shape.tree instanceof SwitchExpressionTree && !takesAll(shape, shape.cases)) {
            arms.add(noMatch(shape));
        }
        return new Stmt.Switch(target, selector, arms, shape.fallsThrough(), shape.exhaustive);
    }

    boolean takesAll(Shape shape, List<? extends CaseTree> cases) {
        return cases.stream().anyMatch(arm -> Cases.takesRest(file, arm, shape.selector));
    }

    Stmt.Arm noMatch(Shape shape) {
        boolean isNew = file.facts().hasMatchException();
        String type = isNew ? "java.lang.MatchException" : "java.lang.IncompatibleClassChangeError";
        Code error = Code.at(
                file.line(shape.tree),
                "new ",
                spelling.name(type, file.start(shape.tree)),
                isNew ? "(null, null)" : "()");
        return new Stmt.Arm(Code.of("default"), Stmt.Sequence.of(Stmt.raise(error)));
    }

    private Code selector(Shape shape) {
        ExpressionTree selector = Syntax.skipParentheses(shape.selector);
        // A variable of its own lets the user's line run just once, although each resume enters the switch again.
        return !facts.suspensions.inAny(shape.cases) && lowering.operands.isStable(selector, file.end(shape.tree))
                ? lowering.copy(selector)
                : Code.of(lowering.expressions.hold(selector, "selector"));
    }

    private Code label(CaseTree arm) {
        ExpressionTree guard = Cases.guard(arm);
        Code label = label(arm, lowering::copy);
        return guard == null ? label : Code.of(label, " when ", lowering.copyGuard(guard));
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
                    && file.symbol(tree) instanceof VariableElement variable
                    && variable.getConstantValue() == null
                    && facts.variables.lastUse(variable) >= file.end(arm)) {
                lowering.locals.widen(tree, choice);
            }
        }
    }

    private void body(Shape shape, int index, Consumer<ExpressionTree> receiver) {
        CaseTree arm = shape.cases.get(index);
        if (!Cases.hasArrow(arm)) {
            ExpressionTree guard = Cases.guard(arm);
            List<Tree> labels = Cases.labels(arm);
            int from = Math.max(file.start(arm), file.end(guard != null ? guard : labels.get(labels.size() - 1)));
            int to = index + 1 < shape.cases.size() ? file.start(shape.cases.get(index + 1)) : file.end(shape.tree);
            lowering.statements.list(arm.getStatements(), from, to);
        } else if (arm.getBody() instanceof ExpressionTree value) {
            receiver.accept(value);
        } else {
            lowering.statements.contents((StatementTree) arm.getBody());
        }
    }
}
