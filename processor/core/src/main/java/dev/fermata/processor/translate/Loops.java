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
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.Intrinsic;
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
    private final Translation t;

    Loops(Translation translation) {
        this.t = translation;
    }

    /** A loop of the user's, and what its {@code break}s can name, innermost first. */
    private record Header(StatementTree tree, Target target, List<Target> labels) {}

    void translate(StatementTree labelled) {
        List<Target> labels = new ArrayList<>();
        StatementTree tree = labelled;
        while (tree instanceof LabeledStatementTree label) {
            labels.add(0, t.jumps.label(label));
            tree = label.getStatement();
        }
        Header loop = new Header(tree, t.jumps.breaksTo(tree, Target.unlabelled()), labels);
        t.jumps.continuesTo(tree, loop.target);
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

    private void add(Header header, boolean testsFirst, @Nullable Code condition, List<Code> updates, Stmt.Block body) {
        Stmt loop = new Stmt.Loop(header.target, testsFirst, condition, updates, body);
        for (Target label : header.labels) {
            loop = new Stmt.Labelled(label, Stmt.Block.of(loop));
        }
        t.out.add(loop);
    }

    private void counted(Header loop, ForLoopTree tree) {
        Stmt.Block whole = t.out.block(() -> t.locals.inBlock(t.file.start(tree), () -> {
            for (StatementTree start : tree.getInitializer()) {
                if (start instanceof VariableTree variable) {
                    t.locals.declare(variable, false);
                } else {
                    t.statements.effect(((ExpressionStatementTree) start).getExpression());
                }
            }
            List<ExpressionTree> updates = tree.getUpdate().stream()
                    .map(ExpressionStatementTree::getExpression)
                    .toList();
            testFirst(loop, tree.getCondition(), updates, tree.getStatement());
        }));
        t.out.addScoped(whole);
    }

    private void testFirst(
            Header loop, @Nullable ExpressionTree condition, List<ExpressionTree> updates, StatementTree statement) {
        boolean movesCondition = condition != null && t.holdsAwait(condition);
        boolean movesUpdates = t.suspensions.inAny(updates);
        Code test = condition == null || movesCondition || t.file.isAlwaysTrue(condition)
                ? null
                : t.expressions.condition(condition);
        Stmt.Block body = t.out.block(() -> {
            if (condition != null && movesCondition) {
                leaveUnless(loop, condition);
            }
            if (movesUpdates) {
                round(loop, statement);
                updates.forEach(t.statements::effect);
            } else if (movesCondition) {
                t.out.addScoped(t.statements.block(statement));
            } else {
                t.statements.contents(statement);
            }
        });
        add(
                loop,
                true,
                test,
                movesUpdates ? List.of() : updates.stream().map(t::copy).toList(),
                body);
    }

    private void testLast(Header loop, DoWhileLoopTree tree) {
        ExpressionTree condition = tree.getCondition();
        if (t.holdsAwait(condition)) {
            add(loop, true, null, List.of(), t.out.block(() -> {
                round(loop, tree.getStatement());
                leaveUnless(loop, condition);
            }));
        } else {
            Stmt.Block body = t.statements.block(tree.getStatement());
            add(
                    loop,
                    false,
                    t.file.isAlwaysTrue(condition) ? null : t.expressions.condition(condition),
                    List.of(),
                    body);
        }
    }

    private void leaveUnless(Header loop, ExpressionTree condition) {
        t.out.add(new Stmt.If(t.expressions.negated(condition), new Stmt.Break(loop.target, Marks.NO_LINE)));
    }

    /** The loop's body, when code follows it that a {@code continue} must not skip. */
    private void round(Header loop, StatementTree statement) {
        Target round = Target.generated(t.member.names, "round");
        t.jumps.continuesTo(loop.tree, round);
        Stmt.Block body = t.statements.block(statement);
        if (Reachability.names(body, round)) {
            t.out.add(new Stmt.Labelled(round, body));
        } else {
            t.out.addScoped(body);
        }
    }

    private void forEach(Header loop, EnhancedForLoopTree tree) {
        ExpressionTree source = tree.getExpression();
        TypeMirror type = t.file.type(source);
        int position = t.file.start(tree);
        int line = t.file.line(tree);
        if (Syntax.skipParentheses(source) instanceof MethodInvocationTree call
                && Intrinsic.of(t.file, call) == Intrinsic.AWAIT_EACH) {
            t.operands.evaluateQualifier(call);
            new AwaitEach(t, call.getArguments().get(0), call)
                    .add(
                            loop.target,
                            item -> t.out.addAll(element(tree, item)),
                            body -> add(loop, true, null, List.of(), body));
        } else if (t.file.types().erasure(type).getKind() == TypeKind.ARRAY) {
            Code value = t.expressions.lower(source);
            Local array = t.locals.hold(Hints.forPart(source, "array"), t.spelling.of(type, position), value);
            Local index = t.locals.hold(Hints.forPart(source, "index"), VarType.INT, Code.at(line, "0"));
            Code next = Code.at(line, index, "++", Part.Effect.assignment(index));
            Stmt.Block body = element(tree, Code.at(line, array, "[", index, "]"));
            add(loop, true, Code.at(line, index, " < ", array, ".length"), List.of(next), body);
        } else {
            Code value = Code.of(t.expressions.primary(source), ".iterator()");
            Local iterator = t.locals.hold(
                    Hints.forPart(source, "iterator"),
                    t.spelling.of(withElementOf(type, "java.lang.Iterable", "java.util.Iterator"), position),
                    value);
            Stmt.Block body = element(tree, Code.at(line, iterator, ".next()"));
            add(loop, true, Code.at(line, iterator, ".hasNext()"), List.of(), body);
        }
    }

    /** The second class, with the type argument that the source has as the first. */
    TypeMirror withElementOf(TypeMirror source, String sourceClass, String resultClass) {
        Types types = t.file.types();
        TypeMirror element = Typing.argumentBound(Api.asSuper(t.file, types.capture(source), sourceClass));
        return types.getDeclaredType(
                t.file.elements().getTypeElement(resultClass),
                element != null ? element : types.getWildcardType(null, null));
    }

    /** {@code return other()} in a generator emits all that the other gives. Only a {@code try} outlives that. */
    void delegate(ExpressionTree other) {
        boolean guarded = false;
        for (TreePath path = t.pathTo(other); path.getLeaf() != t.body.code(); path = path.getParentPath()) {
            guarded |= path.getLeaf() instanceof TryTree;
        }
        Code items = t.expressions.lower(other);
        t.awaits.forEffect(t.call(guarded ? "emitAll" : "continueWith", items), t.file.line(other), other);
    }

    private Stmt.Block element(EnhancedForLoopTree tree, Code value) {
        return t.out.block(() -> {
            t.locals.inBlock(t.file.start(tree), () -> t.locals.declare(tree.getVariable(), value));
            t.statements.contents(tree.getStatement());
        });
    }
}
