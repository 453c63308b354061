package dev.fermata.processor.check;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/** Knows whether the future in a variable has been awaited, or seen to be done, on every way to a call. */
final class FinishedFutures {
    static final Set<String> TESTS =
            Set.of("isDone", "isCompletedExceptionally", "isCancelled", "isComplete", "succeeded", "failed");

    /** These succeed only once all that they are given has ended. */
    private static final Set<String> WAIT_FOR_ALL =
            Set.of("allOf", "from", "gather", "gatherSettled", "owned", "shield", "waitFor", "waitForMs", "zip");

    private final SourceFile file;

    /** The variable, and then those that hold it if it is a field. */
    private final List<Element> future;

    private FinishedFutures(SourceFile file, List<Element> future) {
        this.file = file;
        this.future = future;
    }

    /** The path leads to a call such as {@code future.join()}. */
    static boolean isFinished(SourceFile file, TreePath use) {
        List<Element> future = variables(file, Origins.receiver(use.getLeaf()));
        return !future.isEmpty() && new FinishedFutures(file, future).isFinishedAt(use);
    }

    /** Whether the statement, which doesn't jump, leaves the variable's future finished. */
    static boolean isFinishedAfter(SourceFile file, Tree statement, Element variable) {
        return !Syntax.contains(statement, tree -> tree instanceof BreakTree || tree instanceof ContinueTree)
                && new FinishedFutures(file, List.of(variable)).finishes(statement);
    }

    static boolean isFinishedIf(SourceFile file, ExpressionTree condition, Element variable) {
        return new FinishedFutures(file, List.of(variable)).implies(condition, true);
    }

    private boolean isFinishedAt(TreePath use) {
        for (TreePath inner = use; !(inner.getLeaf() instanceof ClassTree); inner = inner.getParentPath()) {
            Tree tree = inner.getLeaf();
            Tree parent = inner.getParentPath().getLeaf();
            if (isGuarded(parent, tree)) {
                return true;
            }
            List<Tree> parts = isSequence(parent) ? Syntax.children(parent) : List.of();
            for (int i = parts.indexOf(tree) - 1; i >= 0; i--) {
                if (assigns(parts.get(i))) {
                    return false;
                } else if (finishes(parts.get(i))) {
                    return true;
                }
            }
            // In a loop or a handler, an assignment anywhere inside may have come first.
            if (!isSequence(parent)
                    && !(parent instanceof IfTree)
                    && !(parent instanceof ClassTree)
                    && assigns(parent)) {
                return false;
            }
        }
        return false;
    }

    /** Whether each of its parts runs only after those before it have. */
    private static boolean isSequence(Tree tree) {
        return switch (tree.getKind()) {
            case BLOCK, CASE, EXPRESSION_STATEMENT, VARIABLE, RETURN -> true;
            case CONDITIONAL_EXPRESSION, CONDITIONAL_AND, CONDITIONAL_OR, SWITCH_EXPRESSION, LAMBDA_EXPRESSION -> false;
            default -> tree instanceof ExpressionTree;
        };
    }

    private boolean isGuarded(Tree parent, Tree tree) {
        if (parent instanceof IfTree choice) {
            return !tree.equals(choice.getCondition())
                    && implies(choice.getCondition(), tree.equals(choice.getThenStatement()));
        } else if (parent instanceof ConditionalExpressionTree choice) {
            return !tree.equals(choice.getCondition())
                    && implies(choice.getCondition(), tree.equals(choice.getTrueExpression()));
        } else if (parent instanceof WhileLoopTree loop) {
            return tree.equals(loop.getStatement()) && implies(loop.getCondition(), true);
        }
        return parent instanceof BinaryTree both
                && !isSequence(both)
                && tree.equals(both.getRightOperand())
                && implies(both.getLeftOperand(), both.getKind() == Tree.Kind.CONDITIONAL_AND);
    }

    /** Whether the future is finished once the condition has had this outcome. */
    private boolean implies(ExpressionTree condition, boolean outcome) {
        ExpressionTree tree = Syntax.skipParentheses(condition);
        if (assigns(tree)) {
            return false;
        } else if (tree instanceof UnaryTree not && tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
            return implies(not.getExpression(), !outcome);
        } else if (tree instanceof BinaryTree both && !isSequence(both)) {
            boolean left = implies(both.getLeftOperand(), outcome);
            boolean right = implies(both.getRightOperand(), outcome);
            return outcome == (both.getKind() == Tree.Kind.CONDITIONAL_AND) ? left || right : left && right;
        }
        return finishes(tree)
                || (outcome
                        && tree instanceof MethodInvocationTree call
                        && TESTS.contains(Syntax.lastName(call.getMethodSelect()))
                        && isFuture(Origins.receiver(call)));
    }

    /** Whether the future is finished if the code after this tree runs. */
    private boolean finishes(@Nullable Tree tree) {
        if (tree == null) {
            return false;
        } else if (tree instanceof IfTree choice) {
            return (implies(choice.getCondition(), true) || finishes(choice.getThenStatement()))
                    && (implies(choice.getCondition(), false) || finishes(choice.getElseStatement()));
        } else if (tree instanceof WhileLoopTree loop) {
            return implies(loop.getCondition(), false) && !hasBreak(loop);
        } else if (tree instanceof DoWhileLoopTree loop) {
            return implies(loop.getCondition(), false) && !hasBreak(loop);
        } else if (tree instanceof TryTree attempt) {
            return finishes(attempt.getBlock())
                    && (onlyAwaits(attempt)
                            || attempt.getCatches().stream().allMatch(handler -> finishes(handler.getBlock())));
        } else if (tree instanceof MethodInvocationTree call
                && Intrinsic.of(file, call) == Intrinsic.AWAIT
                && waitsFor(call.getArguments().get(0))) {
            return true;
        }
        return switch (tree.getKind()) {
            case RETURN, THROW, BREAK, CONTINUE -> true;
            case CASE -> false;
            default -> isSequence(tree) && Syntax.children(tree).stream().anyMatch(this::finishes);
        };
    }

    /** Then an exception that a handler takes is the future's own. */
    private boolean onlyAwaits(TryTree attempt) {
        Tree first = attempt.getBlock().getStatements().get(0);
        return attempt.getResources().isEmpty()
                && Syntax.contains(
                        first,
                        tree -> tree instanceof MethodInvocationTree call
                                && Intrinsic.of(file, call) == Intrinsic.AWAIT
                                && !Api.hasTimeout(file, call)
                                && isFuture(call.getArguments().get(0)))
                && !(first instanceof TryTree)
                && finishes(first);
    }

    private boolean waitsFor(ExpressionTree operand) {
        return isFuture(operand)
                || (Syntax.skipParentheses(operand) instanceof MethodInvocationTree call
                        && WAIT_FOR_ALL.contains(Syntax.lastName(call.getMethodSelect()))
                        && file.element(call) instanceof ExecutableElement method
                        && (Api.isNamed(Functions.owner(method), Api.COMPLETABLE_FUTURE)
                                || Functions.owner(method).toString().startsWith("dev.fermata."))
                        && call.getArguments().stream().anyMatch(this::waitsFor));
    }

    private boolean isFuture(@Nullable ExpressionTree tree) {
        return variables(file, tree).equals(future);
    }

    /** {@code [b, a]} for {@code a.b}; none unless the tree is only names. */
    private static List<Element> variables(SourceFile file, @Nullable ExpressionTree expression) {
        List<Element> found = new ArrayList<>();
        ExpressionTree tree = expression == null ? null : Syntax.skipParentheses(expression);
        while (tree != null
                && Typing.isValue(file, tree)
                && !Syntax.lastName(tree).equals("this")) {
            if (!(tree instanceof IdentifierTree || tree instanceof MemberSelectTree)) {
                return List.of();
            }
            found.add(file.symbol(tree));
            tree = tree instanceof MemberSelectTree select ? Syntax.skipParentheses(select.getExpression()) : null;
        }
        return found;
    }

    private boolean assigns(Tree code) {
        return Syntax.contains(code, tree -> {
            ExpressionTree target = Syntax.assigned(tree);
            return target != null && future.stream().anyMatch(variable -> variable.equals(file.element(target)));
        });
    }

    private static boolean hasBreak(Tree loop) {
        return Syntax.contains(loop, tree -> tree instanceof BreakTree);
    }
}
