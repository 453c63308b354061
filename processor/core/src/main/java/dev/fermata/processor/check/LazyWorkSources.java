package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Tells which expressions make new work, which then runs only if their value is used. */
final class LazyWorkSources {
    private final SourceFile file;
    private final TestIdioms tests;
    private final boolean isInAsyncCode;

    LazyWorkSources(SourceFile file, TestIdioms tests, boolean isInAsyncCode) {
        this.file = file;
        this.tests = tests;
        this.isInAsyncCode = isInAsyncCode;
    }

    boolean isResultOrDone(ExpressionTree tree) {
        Intrinsic intrinsic = Intrinsic.of(file, tree);
        return tree instanceof MethodInvocationTree && (intrinsic == Intrinsic.RESULT || intrinsic == Intrinsic.DONE);
    }

    /** The work that this very call makes. */
    @Nullable
    LazyWork madeBy(ExpressionTree tree) {
        LazyWork work = tree instanceof MethodInvocationTree ? workOf(file.type(tree), tree) : null;
        return work == null
                        || PassThroughMethods.handsBack(file, (ExecutableElement) file.symbol(tree))
                        || tests.isOnProxy(tree)
                ? null
                : work;
    }

    /** The work that nobody can reach once the value of this expression is gone. */
    @Nullable
    LazyWork lostWith(ExpressionTree value) {
        for (ExpressionTree tree : Origins.alternatives(value)) {
            if (tree instanceof MethodInvocationTree call
                    && workOf(file.type(call), call) != null
                    && !isResultOrDone(call)
                    && !Intrinsic.of(file, call).endsStream()) {
                LazyWork lost = madeBy(call);
                for (ExpressionTree passed :
                        PassThroughMethods.passedThrough(file, call, (ExecutableElement) file.symbol(call))) {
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
    boolean wrapsCoroutine(MethodInvocationTree call) {
        TypeMirror type = file.type(call);
        return type.getKind() == TypeKind.DECLARED
                && ((DeclaredType) type)
                        .getTypeArguments().stream()
                                .anyMatch(item -> LazyWork.COROUTINE.equals(LazyWork.of(file, item)))
                && file.element(call) instanceof ExecutableElement method
                && PassThroughMethods.wrapsWhatItMakes(file, method);
    }

    /** What plain code does with a framework's own methods is no business of Fermata's. */
    private @Nullable LazyWork workOf(TypeMirror type, Tree call) {
        LazyWork own = LazyWork.of(file, type);
        return own == null && (isInAsyncCode || Api.makesAsync(file.symbol(call))) ? LazyWork.adapted(file, type) : own;
    }

    /** The work that each call of the referenced method makes. */
    @Nullable
    LazyWork madeThrough(MemberReferenceTree reference) {
        if (!(file.element(reference) instanceof ExecutableElement method)
                || Intrinsic.of(file, reference) != Intrinsic.NONE) {
            return null;
        }
        LazyWork work = workOf(Functions.referencedResult(file, reference, method), reference);
        return work == null || PassThroughMethods.handsBack(file, method) || tests.isOnProxy(reference) ? null : work;
    }
}
