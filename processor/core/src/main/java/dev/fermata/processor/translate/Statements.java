package dev.fermata.processor.translate;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates blocks and the simple statements, and hands the others on. */
final class Statements {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;

    Statements(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    /** The body of a branch or a loop. */
    Stmt.Sequence block(@Nullable StatementTree tree) {
        return tree == null ? Stmt.Sequence.EMPTY : out.block(() -> contents(tree));
    }

    /** Adds a block's statements to the current one. */
    void contents(StatementTree tree) {
        if (tree instanceof BlockTree block) {
            // Checks that another tool has added for the parameters stay outside the state machine.
            int start = file.start(block);
            List<? extends StatementTree> written = block.getStatements().stream()
                    .filter(statement -> file.start(statement) > start)
                    .toList();
            list(written, start + 1, file.end(block));
        } else {
            list(List.of(tree), file.start(tree), file.end(tree));
        }
    }

    /** Adds the statements that stand between two positions, and the comments around them. */
    void list(List<? extends StatementTree> statements, int from, int to) {
        lowering.locals.inBlock(from, () -> {
            int at = from;
            boolean afterStatement = false;
            for (int i = 0; i < statements.size(); i++) {
                StatementTree statement = statements.get(i);
                int start = file.start(statement);
                Texts.comments(file, at, start, afterStatement, true).forEach(out::add);
                boolean sharesType =
                        start < at || (i + 1 < statements.size() && file.start(statements.get(i + 1)) == start);
                lowering.locals.inStatement(() -> {
                    int first = out.size();
                    statement(statement, !sharesType);
                    if (statement instanceof VariableTree || statement instanceof ExpressionStatementTree) {
                        out.startOn(file.line(start), first);
                    }
                });
                at = Math.max(at, file.end(statement));
                afterStatement = true;
            }
            Texts.comments(file, at, to, afterStatement, false).forEach(out::add);
        });
    }

    void lambdaBody(ExpressionTree body) {
        lowering.locals.inStatement(() -> {
            if (facts.body.kind() == AsyncBody.Kind.VOID_BLOCK) {
                effect(body);
            } else {
                lowering.jumps.giveBack(body, file.line(body));
            }
        });
    }

    private void statement(StatementTree tree, boolean standsAlone) {
        if (tree instanceof VariableTree variable) {
            lowering.locals.declare(variable, standsAlone);
        } else if (tree instanceof ClassTree type) {
            lowering.locals.define(type);
        } else if (lowering.jumps.leavesText(tree)) {
            lowering.jumps.translate(tree);
        } else if (!facts.holdsAwait(tree)) {
            out.add(new Stmt.Plain(lowering.copy(tree), facts.flow.completes(tree)));
        } else if (!awaitsOnlyAtStart(tree)) {
            withAwaits(tree);
        }
    }

    /** Such a statement keeps its text, with the awaits moved in front. */
    private boolean awaitsOnlyAtStart(StatementTree labelled) {
        StatementTree tree = Syntax.skipLabels(labelled);
        ExpressionTree first = switch (tree.getKind()) {
            case IF -> ((IfTree) tree).getCondition();
            case SWITCH -> ((SwitchTree) tree).getExpression();
            case SYNCHRONIZED -> ((SynchronizedTree) tree).getExpression();
            case THROW -> ((ThrowTree) tree).getExpression();
            case ENHANCED_FOR_LOOP -> ((EnhancedForLoopTree) tree).getExpression();
            default -> null;
        };
        if (first == null
                || !facts.holdsAwait(first)
                || Intrinsic.of(file, Syntax.skipParentheses(first)) == Intrinsic.AWAIT_EACH
                || Syntax.children(tree).stream().filter(facts::holdsAwait).count() > 1) {
            return false;
        }
        ExpressionTree inner = first instanceof ParenthesizedTree parentheses ? parentheses.getExpression() : first;
        Map<Tree, Code> replaced = new HashMap<>(Map.of(inner, lowering.expressions.lower(inner)));
        out.add(new Stmt.Plain(new Copier(lowering, replaced).copy(labelled), facts.flow.completes(labelled)));
        return true;
    }

    private void withAwaits(StatementTree tree) {
        switch (Syntax.skipLabels(tree).getKind()) {
            case WHILE_LOOP, DO_WHILE_LOOP, FOR_LOOP, ENHANCED_FOR_LOOP -> lowering.loops.translate(tree);
            default -> {
                switch (tree.getKind()) {
                    case BLOCK -> out.add(block(tree));
                    case EXPRESSION_STATEMENT -> effect(((ExpressionStatementTree) tree).getExpression());
                    case IF -> choice((IfTree) tree);
                    case LABELED_STATEMENT -> labelled((LabeledStatementTree) tree);
                    case SWITCH -> lowering.switches.statement((SwitchTree) tree);
                    case TRY -> lowering.tries.translate((TryTree) tree);
                    case ASSERT -> assertion((AssertTree) tree);
                    default -> throw new IllegalStateException("no rule for an await in a " + tree.getKind());
                }
            }
        }
    }

    /** Evaluates an expression whose value isn't used. */
    void effect(ExpressionTree expression) {
        if (lowering.awaits.isAwait(expression)) {
            lowering.awaits.forEffect(expression);
        } else {
            out.add(Stmt.evaluate(lowering.expressions.lower(expression)));
        }
    }

    private void choice(IfTree tree) {
        if (awaitingConditions(tree.getElseStatement()) > 1) {
            chain(tree);
            return;
        }
        Code condition = lowering.expressions.condition(tree.getCondition());
        out.add(new Stmt.If(condition, block(tree.getThenStatement()), block(tree.getElseStatement())));
    }

    private int awaitingConditions(@Nullable StatementTree chain) {
        int count = 0;
        for (StatementTree next = chain; next instanceof IfTree link; next = link.getElseStatement()) {
            count += facts.holdsAwait(link.getCondition()) ? 1 : 0;
        }
        return count;
    }

    /** Each {@code else if} that awaits would nest one level deeper, so the branches follow one another instead. */
    private void chain(IfTree first) {
        Target end = Target.generated(facts.member.names, "branches");
        Stmt.Sequence branches = out.block(() -> {
            StatementTree next = first;
            while (next instanceof IfTree link && facts.holdsAwait(link)) {
                Code condition = lowering.expressions.condition(link.getCondition());
                Stmt.Sequence then = block(link.getThenStatement());
                Stmt.Sequence leaving =
                        Reachability.completes(then) ? then.then(new Stmt.Break(end, Marks.NO_LINE)) : then;
                out.add(new Stmt.If(condition, leaving, Stmt.Sequence.EMPTY));
                next = link.getElseStatement();
            }
            out.addScoped(block(next));
        });
        out.add(new Stmt.Labelled(end, branches));
    }

    /** No block of its own, since a pattern's variable can outlive the statement. */
    private void labelled(LabeledStatementTree tree) {
        Target target = lowering.jumps.label(tree);
        out.add(new Stmt.Labelled(target, out.block(() -> {
            if (tree.getStatement() instanceof BlockTree block) {
                contents(block);
            } else {
                statement(tree.getStatement(), true);
            }
        })));
    }

    private void assertion(AssertTree tree) {
        int line = file.line(tree);
        Local enabled = lowering.locals.hold("assertsEnabled", VarType.BOOLEAN, Code.at(line, "false"));
        out.add(Stmt.evaluate(Code.at(line, "assert ", Part.Effect.read(enabled), Code.assign(enabled, "true"))));
        out.add(new Stmt.If(
                Code.of(enabled),
                out.block(() -> {
                    Code fails = lowering.expressions.negated(tree.getCondition());
                    Stmt.Sequence failure = out.block(() -> {
                        Code detail = detailOf(tree);
                        out.add(Stmt.raise(Code.at(
                                line,
                                "new ",
                                spelling.name(AssertionError.class.getName(), file.start(tree)),
                                "(",
                                detail,
                                ")")));
                    });
                    out.add(new Stmt.If(fails, failure, Stmt.Sequence.EMPTY));
                }),
                Stmt.Sequence.EMPTY));
    }

    /** An assertion types its detail with no target, and the cast keeps the constructor's parameter from being one. */
    private Code detailOf(AssertTree tree) {
        ExpressionTree detail = tree.getDetail();
        if (detail == null) {
            return Code.of();
        }
        Code lowered = lowering.expressions.lower(detail);
        return Typing.isPoly(file, detail)
                ? Code.of("(", spelling.name(Object.class.getName(), file.start(tree)), ") (", lowered, ")")
                : lowered;
    }
}
