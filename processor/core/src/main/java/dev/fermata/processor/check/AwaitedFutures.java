package dev.fermata.processor.check;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Recognizes the ways to collect the results of many futures that don't block, such as {@code join} after {@code allOf}. */
final class AwaitedFutures {
    private AwaitedFutures() {}

    /** Whether an earlier statement has awaited all of the futures that this {@code get} or {@code join} can meet. */
    static boolean isFinished(SourceFile file, TreePath use) {
        if (followsFilter(file, use)) {
            return true;
        }
        Element futures = source(file, use);
        for (TreePath inner = use;
                futures != null && !(inner.getLeaf() instanceof ClassTree);
                inner = inner.getParentPath()) {
            if (inner.getParentPath().getLeaf() instanceof BlockTree block) {
                List<? extends Tree> statements = block.getStatements();
                for (Tree earlier : statements.subList(0, statements.indexOf(inner.getLeaf()))) {
                    if (awaitsAll(file, earlier, futures) || awaitsEach(file, earlier, futures)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** The variable that holds the future, or the collection that a loop or a stream takes it from. */
    private static @Nullable Element source(SourceFile file, TreePath use) {
        Element future = root(file, use.getLeaf());
        for (TreePath outer = use; outer != null; outer = outer.getParentPath()) {
            Tree tree = outer.getLeaf();
            if (tree instanceof EnhancedForLoopTree loop
                    && file.symbol(loop.getVariable()).equals(future)) {
                return root(file, loop.getExpression());
            }
            if ((tree instanceof MemberReferenceTree && future == null)
                    || (tree instanceof LambdaExpressionTree lambda
                            && lambda.getParameters().stream()
                                    .anyMatch(each -> file.symbol(each).equals(future)))) {
                return root(file, Syntax.outsideParentheses(outer).getLeaf());
            }
        }
        return future;
    }

    /** The variable at the start of a chain of calls. */
    private static @Nullable Element root(SourceFile file, Tree tree) {
        Tree inner = tree instanceof ArrayAccessTree access ? access.getExpression() : Origins.receiver(tree);
        if (inner != null) {
            return root(file, inner);
        }
        return file.element(tree) instanceof VariableElement variable
                        && !variable.getSimpleName().contentEquals("this")
                ? variable
                : null;
    }

    private static boolean awaitsAll(SourceFile file, Tree statement, Element futures) {
        return statement instanceof ExpressionStatementTree line
                && line.getExpression() instanceof MethodInvocationTree await
                && Intrinsic.of(file, await) == Intrinsic.AWAIT
                && Syntax.skipParentheses(await.getArguments().get(0)) instanceof MethodInvocationTree all
                && Syntax.lastName(all.getMethodSelect()).equals("allOf")
                && Api.isNamed(file.symbol(all).getEnclosingElement(), Api.COMPLETABLE_FUTURE)
                && all.getArguments().stream().anyMatch(argument -> futures.equals(root(file, argument)));
    }

    private static boolean awaitsEach(SourceFile file, Tree statement, Element futures) {
        return statement instanceof EnhancedForLoopTree loop
                && futures.equals(file.element(loop.getExpression()))
                && FinishedFutures.isFinishedAfter(file, loop.getStatement(), file.symbol(loop.getVariable()));
    }

    /** As in {@code filter(Future::isDone).map(CompletableFuture::join)}. */
    private static boolean followsFilter(SourceFile file, TreePath use) {
        TreePath function = use;
        while (function != null
                && !(function.getLeaf() instanceof MemberReferenceTree
                        || function.getLeaf() instanceof LambdaExpressionTree)) {
            function = function.getParentPath();
        }
        if (function == null || !isOnItem(file, function.getLeaf(), use.getLeaf())) {
            return false;
        }
        for (Tree step = Origins.receiver(Syntax.outsideParentheses(function).getLeaf());
                step instanceof MethodInvocationTree filter
                        && Syntax.lastName(filter.getMethodSelect()).equals("filter")
                        && filter.getArguments().size() == 1;
                step = Origins.receiver(step)) {
            Tree test = Syntax.skipParentheses(filter.getArguments().get(0));
            if (test instanceof LambdaExpressionTree lambda
                    ? lambda.getParameters().size() == 1
                            && lambda.getBody() instanceof ExpressionTree condition
                            && FinishedFutures.isFinishedIf(
                                    file,
                                    condition,
                                    file.symbol(lambda.getParameters().get(0)))
                    : test instanceof MemberReferenceTree
                            && isOnItem(file, test, test)
                            && FinishedFutures.TESTS.contains(Syntax.lastName(test))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the call or reference is on the function's own argument. */
    private static boolean isOnItem(SourceFile file, Tree function, Tree use) {
        Tree receiver = Origins.receiver(use);
        Element named = receiver == null ? null : file.element(receiver);
        return function instanceof LambdaExpressionTree lambda
                ? lambda.getParameters().stream()
                        .anyMatch(each -> file.symbol(each).equals(named))
                : named instanceof TypeElement;
    }
}
