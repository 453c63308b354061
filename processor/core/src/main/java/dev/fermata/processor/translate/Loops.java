package dev.fermata.processor.translate;

import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * Translates loops. One keeps its form unless its condition or update awaits; those then move into the body:
 *
 * <pre>{@code
 * while (await(c)) { body }   =>   while (true) { if (!await(c)) break; body }
 * }</pre>
 */
final class Loops {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;

    Loops(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    /** A loop of the user's, and what its {@code break}s can name, innermost first. */
    private record Header(StatementTree tree, Target target, List<Target> labels) {}

    void translate(StatementTree labelled) {
        List<Target> labels = new ArrayList<>();
        StatementTree tree = labelled;
        while (tree instanceof LabeledStatementTree label) {
            labels.add(0, lowering.jumps.label(label));
            tree = label.getStatement();
        }
        Header loop = new Header(tree, lowering.jumps.breaksTo(tree, Target.unlabelled()), labels);
        lowering.jumps.continuesTo(tree, loop.target);
        if (tree instanceof WhileLoopTree simple) {
            testFirst(loop, simple.getCondition(), List.of(), simple.getStatement());
        } else if (tree instanceof DoWhileLoopTree simple) {
            testLast(loop, simple);
        } else if (tree instanceof ForLoopTree counted) {
            counted(loop, counted);
        } else {
            forEach(loop, (EnhancedForLoopTree) tree);
        }
    }

    private void add(
            Header header, boolean testsFirst, @Nullable Code condition, List<Code> updates, Stmt.Sequence body) {
        Stmt loop = new Stmt.Loop(header.target, testsFirst, condition, updates, body);
        for (Target label : header.labels) {
            loop = new Stmt.Labelled(label, Stmt.Sequence.of(loop));
        }
        out.add(loop);
    }

    private void counted(Header loop, ForLoopTree tree) {
        Stmt.Sequence whole = out.block(() -> lowering.locals.inBlock(file.start(tree), () -> {
            for (StatementTree start : tree.getInitializer()) {
                if (start instanceof VariableTree variable) {
                    lowering.locals.declare(variable, false);
                } else {
                    lowering.statements.effect(((ExpressionStatementTree) start).getExpression());
                }
            }
            List<ExpressionTree> updates = tree.getUpdate().stream()
                    .map(ExpressionStatementTree::getExpression)
                    .toList();
            testFirst(loop, tree.getCondition(), updates, tree.getStatement());
        }));
        out.addScoped(whole);
    }

    private void testFirst(
            Header loop, @Nullable ExpressionTree condition, List<ExpressionTree> updates, StatementTree statement) {
        boolean movesCondition = condition != null && facts.holdsAwait(condition);
        boolean movesUpdates = facts.suspensions.inAny(updates);
        Code test = condition == null || movesCondition || file.isAlwaysTrue(condition)
                ? null
                : lowering.expressions.condition(condition);
        Stmt.Sequence body = out.block(() -> {
            if (condition != null && movesCondition) {
                leaveUnless(loop, condition);
            }
            if (movesUpdates) {
                round(loop, statement);
                updates.forEach(lowering.statements::effect);
            } else if (movesCondition) {
                out.addScoped(lowering.statements.block(statement));
            } else {
                lowering.statements.contents(statement);
            }
        });
        add(
                loop,
                true,
                test,
                movesUpdates ? List.of() : updates.stream().map(lowering::copy).toList(),
                body);
    }

    private void testLast(Header loop, DoWhileLoopTree tree) {
        ExpressionTree condition = tree.getCondition();
        if (facts.holdsAwait(condition)) {
            add(loop, true, null, List.of(), out.block(() -> {
                round(loop, tree.getStatement());
                leaveUnless(loop, condition);
            }));
        } else {
            Stmt.Sequence body = lowering.statements.block(tree.getStatement());
            add(
                    loop,
                    false,
                    file.isAlwaysTrue(condition) ? null : lowering.expressions.condition(condition),
                    List.of(),
                    body);
        }
    }

    private void leaveUnless(Header loop, ExpressionTree condition) {
        out.add(new Stmt.If(lowering.expressions.negated(condition), new Stmt.Break(loop.target, Marks.NO_LINE)));
    }

    /** The loop's body, when code follows it that a {@code continue} must not skip. */
    private void round(Header loop, StatementTree statement) {
        Target round = Target.generated(facts.member.names, "round");
        lowering.jumps.continuesTo(loop.tree, round);
        Stmt.Sequence body = lowering.statements.block(statement);
        if (Reachability.names(body, round)) {
            out.add(new Stmt.Labelled(round, body));
        } else {
            out.addScoped(body);
        }
    }

    private void forEach(Header loop, EnhancedForLoopTree tree) {
        ExpressionTree source = tree.getExpression();
        TypeMirror type = file.type(source);
        int position = file.start(tree);
        int line = file.line(tree);
        if (Syntax.skipParentheses(source) instanceof MethodInvocationTree call
                && Intrinsic.of(file, call) == Intrinsic.AWAIT_EACH) {
            lowering.operands.evaluateQualifier(call);
            new AwaitEach(lowering, call.getArguments().get(0), call)
                    .add(
                            loop.target,
                            item -> out.addAll(element(tree, item)),
                            body -> add(loop, true, null, List.of(), body));
        } else if (file.types().erasure(type).getKind() == TypeKind.ARRAY) {
            Code value = lowering.expressions.lower(source);
            // Not even the length of an array of an inaccessible class can be read.
            VarType arrayType = spelling.isAccessible(type)
                    ? spelling.of(type, position)
                    : spelling.nearest(file.types().getArrayType(file.type(tree.getVariable())), position);
            Local array = lowering.locals.hold(Hints.forPart(source, "array"), arrayType, value);
            Local index = lowering.locals.hold(Hints.forPart(source, "index"), VarType.INT, Code.at(line, "0"));
            Code next = Code.at(line, index, "++", Part.Effect.assignment(index));
            Stmt.Sequence body = element(tree, Code.at(line, array, "[", index, "]"));
            add(loop, true, Code.at(line, index, " < ", array, ".length"), List.of(next), body);
        } else {
            Code value = Code.of(lowering.expressions.primary(source), ".iterator()");
            Local iterator = lowering.locals.hold(
                    Hints.forPart(source, "iterator"),
                    spelling.of(withElementOf(type, "java.lang.Iterable", "java.util.Iterator"), position),
                    value);
            Stmt.Sequence body = element(tree, Code.at(line, iterator, ".next()"));
            add(loop, true, Code.at(line, iterator, ".hasNext()"), List.of(), body);
        }
    }

    /** The second class, with the type argument that the source has as the first. */
    TypeMirror withElementOf(TypeMirror source, String sourceClass, String resultClass) {
        Types types = file.types();
        TypeMirror element = Typing.argumentBound(Typing.capturedAs(file, source, sourceClass));
        return types.getDeclaredType(
                file.elements().getTypeElement(resultClass),
                element != null ? element : types.getWildcardType(null, null));
    }

    /** {@code return other()} in a generator emits all that the other gives. Only cleanup outlives that. */
    void delegate(ExpressionTree other) {
        boolean outlives = false;
        for (TreePath path = facts.pathTo(other); path.getLeaf() != facts.body.code(); path = path.getParentPath()) {
            outlives |= path.getLeaf() instanceof TryTree || lowering.awaits.isAwaitEach(path.getLeaf());
        }
        Code items = lowering.adapted.returned(other);
        if (outlives) {
            lowering.awaits.emit(facts.call(MachineMethod.EMIT_ALL, items), other);
        } else {
            out.add(Stmt.evaluate(Code.at(file.line(other), facts.call(MachineMethod.CONTINUE_WITH, items))));
        }
    }

    private Stmt.Sequence element(EnhancedForLoopTree tree, Code value) {
        return out.block(() -> {
            lowering.locals.inBlock(file.start(tree), () -> lowering.locals.declare(tree.getVariable(), value));
            lowering.statements.contents(tree.getStatement());
        });
    }
}
