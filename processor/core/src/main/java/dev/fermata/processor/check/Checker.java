package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Reports every misuse in one top-level class, and finds its async code. */
public final class Checker {
    private final SourceFile file;
    private final Reporter report;
    private final Hazards hazards;
    private final Emits emits;
    private final List<AsyncBody> outermost = new ArrayList<>();

    /** What kind of code a tree stands in. */
    private enum Zone {
        PLAIN,
        PLAIN_LAMBDA,
        ASYNC,
        LOCKED
    }

    /**
     * Where the scan is.
     *
     * @param body the async code that the tree is directly in
     * @param isNested whether there is async code anywhere around it
     */
    private record Place(Zone zone, @Nullable AsyncBody body, boolean isNested) {
        Place enter(Zone inner, @Nullable AsyncBody innerBody) {
            return new Place(inner, innerBody, isNested || innerBody != null);
        }

        boolean isAsync() {
            return zone == Zone.ASYNC || zone == Zone.LOCKED;
        }
    }

    private Checker(SourceFile file) {
        this.file = file;
        this.report = new Reporter(file);
        this.hazards = new Hazards(file, report);
        this.emits = new Emits(file, report);
    }

    /** Checks the class, and gives its async bodies, without those inside other ones. */
    public static List<AsyncBody> check(SourceFile file, TreePath topLevelClass) {
        Checker checker = new Checker(file);
        checker.new Scanner().scan(topLevelClass, new Place(Zone.PLAIN, null, false));
        return checker.outermost;
    }

    private final class Scanner extends TreePathScanner<@Nullable Void, Place> {
        @Override
        public @Nullable Void visitClass(ClassTree tree, Place place) {
            return super.visitClass(tree, place.enter(Zone.PLAIN, null));
        }

        @Override
        public @Nullable Void visitMethod(MethodTree tree, Place place) {
            if (tree.getBody() == null || !Api.isAsync(file, tree)) {
                return super.visitMethod(tree, place);
            }
            AsyncBody body = found(getCurrentPath(), place);
            checkDeclaration(tree, body);
            return super.visitMethod(tree, place.enter(Zone.ASYNC, body));
        }

        @Override
        public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, Place place) {
            TreePath call = getCurrentPath().getParentPath();
            while (call.getLeaf() instanceof ParenthesizedTree) {
                call = call.getParentPath();
            }
            AsyncBody body = call.getLeaf() instanceof MethodInvocationTree ? found(call, place) : null;
            if (body != null && tree.getBody() instanceof ExpressionTree value) {
                checkBlockValue(value);
            }
            return super.visitLambdaExpression(tree, place.enter(body == null ? Zone.PLAIN_LAMBDA : Zone.ASYNC, body));
        }

        @Override
        public @Nullable Void visitSynchronized(SynchronizedTree tree, Place place) {
            scan(tree.getExpression(), place);
            return scan(tree.getBlock(), place.isAsync() ? place.enter(Zone.LOCKED, place.body) : place);
        }

        @Override
        public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, Place place) {
            switch (Intrinsic.of(file, tree)) {
                case AWAIT -> checkSuspension(tree, "await", place);
                case AWAIT_EACH -> checkAwaitEach(getCurrentPath(), place);
                case EMIT -> checkEmit(getCurrentPath(), place);
                case ASYNC -> {
                    if (!(Syntax.skipParentheses(tree.getArguments().get(0)) instanceof LambdaExpressionTree)) {
                        report.error(tree, "async takes a lambda that is written in place. Write async(() -> ...).");
                    }
                }
                default -> {
                    if (place.isAsync()) {
                        hazards.checkCall(getCurrentPath());
                    }
                }
            }
            return super.visitMethodInvocation(tree, place);
        }

        @Override
        public @Nullable Void visitMemberReference(MemberReferenceTree tree, Place place) {
            Intrinsic intrinsic = Intrinsic.of(file, tree);
            if (intrinsic.needsRewriting()) {
                report.error(
                        tree,
                        intrinsic.methodName()
                                + " can't be a method reference. Call it directly, for example in a for loop.");
            }
            return super.visitMemberReference(tree, place);
        }

        @Override
        public @Nullable Void visitExpressionStatement(ExpressionStatementTree tree, Place place) {
            ExpressionTree call = tree.getExpression();
            if (isResultOrDone(call)) {
                report.error(
                        call,
                        Intrinsic.of(file, call).methodName()
                                + "(...) doesn't end the method, and its coroutine is dropped. Write return before it.");
            } else if (dropsCoroutine(call)) {
                report.error(
                        call,
                        "This coroutine is dropped, so it never runs. Write await(...) to run it here,"
                                + " or createTask(...) to run it in the background.");
            }
            return super.visitExpressionStatement(tree, place);
        }

        @Override
        public @Nullable Void visitReturn(ReturnTree tree, Place place) {
            ExpressionTree value = tree.getExpression();
            if (place.body != null && value != null) {
                if (place.body.kind().isBlock()) {
                    checkBlockValue(value);
                } else if (!Suspensions.isFinished(file, place.body.kind(), value)) {
                    checkSuspension(tree, "This return, which awaits what it is given,", place);
                    if (place.body.kind() == AsyncBody.Kind.GENERATOR) {
                        emits.checkOutsideScopes(getCurrentPath(), place.body);
                    }
                }
            }
            return super.visitReturn(tree, place);
        }

        @Override
        public @Nullable Void visitTry(TryTree tree, Place place) {
            for (Tree resource : tree.getResources()) {
                if (Api.closesAsync(file, resource)) {
                    checkSuspension(resource, "An AsyncCloseable resource, whose closing awaits,", place);
                }
            }
            return super.visitTry(tree, place);
        }

        @Override
        public @Nullable Void visitCatch(CatchTree tree, Place place) {
            if (place.body != null) {
                hazards.checkCatch(getCurrentPath(), place.body);
            }
            return super.visitCatch(tree, place);
        }
    }

    private @Nullable AsyncBody found(TreePath path, Place place) {
        AsyncBody body = AsyncBody.at(file, path);
        if (body != null && !place.isNested) {
            outermost.add(body);
        }
        return body;
    }

    private void checkDeclaration(MethodTree method, @Nullable AsyncBody body) {
        if (body == null) {
            report.error(
                    method,
                    "An @Async method must return Coroutine<T>, AsyncIterator<T>, CompletableFuture<T> or"
                            + " CompletionStage<T>. Declare Coroutine<T> and write return result(x),"
                            + " or Coroutine<Void> and return done().");
        }
        if (method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
            report.error(
                    method,
                    "An @Async method can't be synchronized, since its body runs after the call has returned."
                            + " Use synchronized blocks between the awaits.");
        }
    }

    private void checkAwaitEach(TreePath call, Place place) {
        if (Syntax.outsideParentheses(call).getLeaf() instanceof EnhancedForLoopTree) {
            checkSuspension(call.getLeaf(), "awaitEach", place);
        } else {
            report.error(
                    call.getLeaf(),
                    "awaitEach is only allowed as the expression of a for-each loop."
                            + " Write for (var item : awaitEach(...)), or await next() yourself.");
        }
    }

    private void checkEmit(TreePath call, Place place) {
        if (place.body == null || place.body.kind() != AsyncBody.Kind.GENERATOR) {
            report.error(
                    call.getLeaf(),
                    "emit is only allowed directly in a generator. Put it in an @Async method that returns"
                            + " AsyncIterator<T>, outside any lambda or class.");
        } else {
            checkSuspension(call.getLeaf(), "emit", place);
            emits.checkEmit(call, place.body);
        }
    }

    private void checkSuspension(Tree tree, String what, Place place) {
        switch (place.zone) {
            case ASYNC -> {}
            case LOCKED ->
                report.error(
                        tree,
                        what + " can't be inside a synchronized block, since other tasks would run while the thread"
                                + " holds the monitor. Move it out of the block.");
            case PLAIN_LAMBDA ->
                report.error(
                        tree,
                        what + " can't be in a plain lambda, which can't suspend. Use a for loop in async code,"
                                + " or make the lambda give a coroutine with async(() -> ...).");
            case PLAIN ->
                report.error(
                        tree,
                        what + " is only allowed in async code. Mark the method @Async and return a Coroutine,"
                                + " wrap the code in async(() -> ...), or call run(...) to start a loop.");
        }
    }

    private void checkBlockValue(ExpressionTree value) {
        ExpressionTree tree = Syntax.skipParentheses(value);
        Suspensions.branches(tree).forEach(this::checkBlockValue);
        if (isResultOrDone(tree)) {
            report.error(tree, "An async block returns plain values. Return the value without result(...) or done().");
        } else if (dropsCoroutine(tree)) {
            report.error(
                    tree,
                    "An async block returns plain values, so this coroutine would never run. Write await(...) around it.");
        }
    }

    private boolean isResultOrDone(ExpressionTree tree) {
        Intrinsic intrinsic = Intrinsic.of(file, tree);
        return tree instanceof MethodInvocationTree && (intrinsic == Intrinsic.RESULT || intrinsic == Intrinsic.DONE);
    }

    private boolean dropsCoroutine(ExpressionTree tree) {
        if (!(tree instanceof MethodInvocationTree) || !Api.is(file.types().erasure(file.type(tree)), Api.COROUTINE)) {
            return false;
        }
        // `map.put(key, coroutine)` and `list.remove(0)` only hand back what was stored before.
        ExecutableElement method = (ExecutableElement) file.symbol(tree);
        Element owner = Objects.requireNonNull(method.getEnclosingElement());
        return method.getReturnType().getKind() != TypeKind.TYPEVAR
                || !(Api.asSuper(file, owner.asType(), "java.util.Map") != null
                        || Api.asSuper(file, owner.asType(), "java.util.Collection") != null
                        || Api.isNamed(owner, "java.util.Objects"));
    }
}
