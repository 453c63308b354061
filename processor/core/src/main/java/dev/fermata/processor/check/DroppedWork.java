package dev.fermata.processor.check;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;

/** Reports coroutines, generators and other cold values that are made and then lost, and so never run. */
final class DroppedWork {
    private static final Pattern UNUSED_ON_PURPOSE = Pattern.compile("_?|(unused|ignored)([A-Z0-9_].*)?");

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;
    private final TestIdioms tests;
    private final LazyWorkSources makers;

    DroppedWork(SourceFile file, Reporter report, Origins origins, TestIdioms tests, LazyWorkSources makers) {
        this.makers = makers;
        this.file = file;
        this.report = report;
        this.origins = origins;
        this.tests = tests;
    }

    /** Checks the expression of an expression statement. */
    void checkStatement(TreePath path) {
        ExpressionTree tree = (ExpressionTree) path.getLeaf();
        if (makers.isResultOrDone(tree)) {
            report.error(
                    tree,
                    Intrinsic.of(file, tree).methodName()
                            + "(...) doesn't end the method, and its coroutine is dropped. Write return before it.");
        } else if (Intrinsic.of(file, tree).endsStream()) {
            report.warn(
                    path,
                    LazyWork.GENERATOR.key(),
                    Intrinsic.of(file, tree).methodName() + "() doesn't end the generator. Write return before it.");
        } else if (LazyWork.COROUTINE.equals(makers.madeBy(tree))) {
            if (!isExcused(path) && !report.isSuppressed(path, LazyWork.COROUTINE.key())) {
                report.error(
                        tree,
                        "This coroutine is dropped, so it never runs. " + LazyWork.COROUTINE.fix()
                                + " To drop it on purpose, write var unused = ... before it.");
            }
        } else {
            checkDiscarded(path);
        }
    }

    /** The losses that are only warnings, in an expression whose value is discarded. */
    private void checkDiscarded(TreePath path) {
        ExpressionTree tree = (ExpressionTree) path.getLeaf();
        if (tree instanceof AssignmentTree assignment) {
            checkStore(path, Syntax.skipParentheses(assignment.getVariable()), assignment.getExpression());
            return;
        }
        LazyWork lost = makers.lostWith(tree);
        if (lost != null && !isExcused(path)) {
            report.warn(path, lost.key(), "This " + lost.noun() + " is dropped, so it never runs. " + lost.fix());
        } else if (tree instanceof MethodInvocationTree call && makers.wrapsCoroutine(call) && !tests.isOnProxy(call)) {
            report.warn(
                    path,
                    LazyWork.COROUTINE.key(),
                    "The coroutine that this function gives is dropped with the call's result, so it never runs."
                            + " In the function, give it to createTask(...), or to run(...) on a thread without a loop.");
        }
    }

    /** Checks a plain lambda. */
    void checkLambda(TreePath path) {
        LambdaExpressionTree lambda = (LambdaExpressionTree) path.getLeaf();
        if (!(lambda.getBody() instanceof ExpressionTree body)) {
            return;
        }
        LazyWork lost = makers.lostWith(body);
        boolean mayLose = lost != null
                || body instanceof AssignmentTree
                || (body instanceof MethodInvocationTree call && makers.wrapsCoroutine(call));
        if (mayLose && Functions.isVoid(file, lambda) && !isExcusedFunction(path)) {
            if (lost == null) {
                checkDiscarded(new TreePath(path, body));
            } else {
                warnOfVoid(new TreePath(path, body), "lambda", lost);
            }
        }
    }

    void checkReference(TreePath path) {
        MemberReferenceTree reference = (MemberReferenceTree) path.getLeaf();
        LazyWork lost = makers.madeThrough(reference);
        if (lost != null && Functions.isVoid(file, reference) && !isExcusedFunction(path)) {
            warnOfVoid(path, "method reference", lost);
        }
    }

    private void warnOfVoid(TreePath path, String function, LazyWork lost) {
        report.warn(
                path,
                lost.key(),
                "This " + function + " stands for a void method, so its " + lost.noun() + " is dropped and never runs. "
                        + lost.fixInFunction());
    }

    /** Checks a declaration or an assignment that stores the value in the variable. */
    void checkStore(TreePath path, Tree variable, ExpressionTree value) {
        Element local = file.element(variable);
        LazyWork lost = local != null && local.getKind() == ElementKind.LOCAL_VARIABLE ? makers.lostWith(value) : null;
        if (local == null || lost == null || isUnusedOnPurpose(local) || Reporter.suppresses(local, lost.key())) {
            return;
        }
        if (origins.reads(local).isEmpty()) {
            report.warn(
                    path,
                    lost.key(),
                    local.getSimpleName() + " is never read, so its " + lost.noun() + " never runs. " + lost.fix()
                            + " To drop it on purpose, name the variable unused.");
        } else if (!isPlaceholder(value) && Overwrites.isReplacedUnread(file, path, local)) {
            report.warn(
                    path,
                    lost.key(),
                    local.getSimpleName() + " is overwritten before it is read, so this " + lost.noun()
                            + " never runs. " + lost.fix());
        }
    }

    static boolean isUnusedOnPurpose(Element local) {
        return UNUSED_ON_PURPOSE.matcher(local.getSimpleName()).matches() || Reporter.suppresses(local, "unused");
    }

    /** A finished value such as {@code Mono.empty()} has no work to lose. */
    private boolean isPlaceholder(ExpressionTree value) {
        return Origins.alternatives(value).stream()
                .allMatch(
                        tree -> makers.lostWith(tree) == null || Intrinsic.of(file, tree) == Intrinsic.FINISHED_VALUE);
    }

    /** Checks what an {@code async} lambda gives; the path leads to any tree around the value. */
    void checkBlockValue(TreePath path, ExpressionTree value) {
        ExpressionTree tree = Syntax.skipParentheses(value);
        List<ExpressionTree> branches = Suspensions.branches(tree);
        if (!branches.isEmpty()) {
            branches.forEach(branch -> checkBlockValue(path, branch));
        } else if (makers.isResultOrDone(tree)) {
            report.error(tree, "An async block returns plain values. Return the value without result(...) or done().");
        } else if (!LazyWork.COROUTINE.equals(makers.madeBy(tree)) && !isReturnedThrough(tree)) {
            warnOfBlockValue(new TreePath(path, tree));
        } else if (!report.isSuppressed(path, LazyWork.COROUTINE.key())) {
            report.error(
                    tree,
                    "An async block returns plain values, so this coroutine would never run. Write await(...) around it.");
        }
    }

    private void warnOfBlockValue(TreePath path) {
        ExpressionTree tree = (ExpressionTree) path.getLeaf();
        LazyWork lost = makers.lostWith(origins.valueReadOnlyAt(tree));
        if (lost != null && Intrinsic.of(file, tree) != Intrinsic.AWAIT) {
            report.warn(
                    path,
                    lost.key(),
                    "An async block returns plain values, so it doesn't run this " + lost.noun() + ". "
                            + (Intrinsic.of(file, tree) == Intrinsic.FINISHED_VALUE
                                    ? "Return the value itself, or null for none."
                                    : lost.fixForValue()));
        }
    }

    /** {@code async(() -> check(work()))} lacks its await as much as {@code async(() -> work())} does. */
    private boolean isReturnedThrough(ExpressionTree tree) {
        return tree instanceof MethodInvocationTree
                && LazyWork.COROUTINE.equals(makers.lostWith(tree))
                && !PassThroughMethods.keeps(file, (ExecutableElement) file.symbol(tree));
    }

    /** Whether the expression is that of the only statement of an excused lambda. */
    private boolean isExcused(TreePath expression) {
        TreePath block = expression.getParentPath().getParentPath();
        return block.getLeaf() instanceof BlockTree body
                && body.getStatements().size() == 1
                && block.getParentPath().getLeaf() instanceof LambdaExpressionTree
                && isExcusedFunction(block.getParentPath());
    }

    private boolean isExcusedFunction(TreePath function) {
        return tests.describesStaticCall(function.getLeaf()) || tests.mustThrow(function);
    }
}
