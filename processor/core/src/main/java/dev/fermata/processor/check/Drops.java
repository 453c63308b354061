package dev.fermata.processor.check;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Reports coroutines, generators and other cold values that are made and then lost, and so never run. */
final class Drops {
    private static final Pattern UNUSED_ON_PURPOSE = Pattern.compile("_?|(unused|ignored)([A-Z0-9_].*)?");

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;
    private final TestIdioms tests;
    private final boolean isInAsyncCode;

    Drops(SourceFile file, Reporter report, Origins origins, TestIdioms tests, boolean isInAsyncCode) {
        this.isInAsyncCode = isInAsyncCode;
        this.file = file;
        this.report = report;
        this.origins = origins;
        this.tests = tests;
    }

    /** Checks the expression of an expression statement. */
    void checkStatement(TreePath path) {
        ExpressionTree tree = (ExpressionTree) path.getLeaf();
        if (isResultOrDone(tree)) {
            report.error(
                    tree,
                    Intrinsic.of(file, tree).methodName()
                            + "(...) doesn't end the method, and its coroutine is dropped. Write return before it.");
        } else if (Intrinsic.of(file, tree).endsStream()) {
            report.warn(
                    path,
                    Work.GENERATOR.key(),
                    Intrinsic.of(file, tree).methodName() + "() doesn't end the generator. Write return before it.");
        } else if (Work.COROUTINE.equals(madeBy(tree))) {
            if (!isExcused(path) && !report.isSuppressed(path, Work.COROUTINE.key())) {
                report.error(
                        tree,
                        "This coroutine is dropped, so it never runs. " + Work.COROUTINE.fix()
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
        Work lost = lostWith(tree);
        if (lost != null && !isExcused(path)) {
            report.warn(path, lost.key(), "This " + lost.noun() + " is dropped, so it never runs. " + lost.fix());
        } else if (tree instanceof MethodInvocationTree call && wrapsCoroutine(call) && !tests.isOnProxy(call)) {
            report.warn(
                    path,
                    Work.COROUTINE.key(),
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
        Work lost = lostWith(body);
        boolean mayLose = lost != null
                || body instanceof AssignmentTree
                || (body instanceof MethodInvocationTree call && wrapsCoroutine(call));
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
        if (!(file.element(reference) instanceof ExecutableElement method)
                || Intrinsic.of(file, reference) != Intrinsic.NONE) {
            return;
        }
        Work lost = workOf(Functions.referencedResult(file, reference, method), reference);
        if (lost != null
                && Functions.isVoid(file, reference)
                && !HandBacks.handsBack(file, method)
                && !tests.isOnProxy(reference)
                && !isExcusedFunction(path)) {
            warnOfVoid(path, "method reference", lost);
        }
    }

    private void warnOfVoid(TreePath path, String function, Work lost) {
        report.warn(
                path,
                lost.key(),
                "This " + function + " stands for a void method, so its " + lost.noun() + " is dropped and never runs. "
                        + lost.fixInFunction());
    }

    /** Checks a declaration or an assignment that stores the value in the variable. */
    void checkStore(TreePath path, Tree variable, ExpressionTree value) {
        Element local = file.element(variable);
        Work lost = local != null && local.getKind() == ElementKind.LOCAL_VARIABLE ? lostWith(value) : null;
        if (local != null
                && lost != null
                && !origins.isRead(local)
                && !UNUSED_ON_PURPOSE.matcher(local.getSimpleName()).matches()
                && !Reporter.suppresses(local, "unused")
                && !Reporter.suppresses(local, lost.key())) {
            report.warn(
                    path,
                    lost.key(),
                    local.getSimpleName() + " is never read, so its " + lost.noun() + " never runs. " + lost.fix()
                            + " To drop it on purpose, name the variable unused.");
        }
    }

    /** Checks what an {@code async} lambda gives; the path leads to any tree around the value. */
    void checkBlockValue(TreePath path, ExpressionTree value) {
        ExpressionTree tree = Syntax.skipParentheses(value);
        Suspensions.branches(tree).forEach(branch -> checkBlockValue(path, branch));
        if (isResultOrDone(tree)) {
            report.error(tree, "An async block returns plain values. Return the value without result(...) or done().");
        } else if ((Work.COROUTINE.equals(madeBy(tree)) || isReturnedThrough(tree))
                && !report.isSuppressed(path, Work.COROUTINE.key())) {
            report.error(
                    tree,
                    "An async block returns plain values, so this coroutine would never run. Write await(...) around it.");
        }
    }

    /** {@code async(() -> check(work()))} lacks its await as much as {@code async(() -> work())} does. */
    private boolean isReturnedThrough(ExpressionTree tree) {
        return tree instanceof MethodInvocationTree
                && Work.COROUTINE.equals(lostWith(tree))
                && !HandBacks.keeps(file, (ExecutableElement) file.symbol(tree));
    }

    private boolean isResultOrDone(ExpressionTree tree) {
        Intrinsic intrinsic = Intrinsic.of(file, tree);
        return tree instanceof MethodInvocationTree && (intrinsic == Intrinsic.RESULT || intrinsic == Intrinsic.DONE);
    }

    /** The work that this very call makes. */
    private @Nullable Work madeBy(ExpressionTree tree) {
        Work work = tree instanceof MethodInvocationTree ? workOf(file.type(tree), tree) : null;
        return work == null || HandBacks.handsBack(file, (ExecutableElement) file.symbol(tree)) || tests.isOnProxy(tree)
                ? null
                : work;
    }

    /** The work that nobody can reach once the value of this expression is gone. */
    private @Nullable Work lostWith(ExpressionTree value) {
        for (ExpressionTree tree : Origins.alternatives(value)) {
            if (tree instanceof MethodInvocationTree call
                    && workOf(file.type(call), call) != null
                    && !isResultOrDone(call)
                    && !Intrinsic.of(file, call).endsStream()) {
                Work lost = madeBy(call);
                for (ExpressionTree passed :
                        HandBacks.passedThrough(file, call, (ExecutableElement) file.symbol(call))) {
                    lost = lost == null ? lostWith(passed) : lost;
                }
                if (lost != null) {
                    return lost;
                }
            }
        }
        return null;
    }

    /** As in {@code executor.submit(this::work)}, which gives a future of a coroutine. */
    private boolean wrapsCoroutine(MethodInvocationTree call) {
        TypeMirror type = file.type(call);
        return type.getKind() == TypeKind.DECLARED
                && ((DeclaredType) type)
                        .getTypeArguments().stream().anyMatch(item -> Work.COROUTINE.equals(Work.of(file, item)))
                && file.element(call) instanceof ExecutableElement method
                && HandBacks.wrapsWhatItMakes(file, method);
    }

    /** What plain code does with a framework's own methods is no business of Fermata's. */
    private @Nullable Work workOf(TypeMirror type, Tree call) {
        Work own = Work.of(file, type);
        return own == null && (isInAsyncCode || Api.isAsync(file.symbol(call))) ? Work.adapted(file, type) : own;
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
