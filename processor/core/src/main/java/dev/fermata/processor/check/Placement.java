package dev.fermata.processor.check;

import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Refuses {@code @Async}, {@code await} and their kin where they can't be rewritten. */
final class Placement {
    private final SourceFile file;
    private final Reporter report;

    Placement(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void checkAsyncCall(MethodInvocationTree call) {
        String name = Syntax.lastName(call.getMethodSelect());
        if (!(Syntax.skipParentheses(call.getArguments().get(0)) instanceof LambdaExpressionTree)) {
            report.error(call, name + " takes a lambda that is written in place. Write " + name + "(() -> ...).");
        } else if (call.getMethodSelect() instanceof MemberSelectTree select
                && Typing.isValue(file, select.getExpression())) {
            report.error(call, name + " is static. Call it on its class, or import it.");
        }
    }

    void checkReference(MemberReferenceTree reference) {
        Intrinsic intrinsic = Intrinsic.of(file, reference);
        if (intrinsic.needsRewriting()) {
            report.error(
                    reference,
                    reference.getName() + " can't be a method reference. Call it directly, for example in a for loop.");
        }
    }

    void checkDeclaration(MethodTree method) {
        if (method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
            report.error(
                    method,
                    "An @Async method can't be synchronized, since its body runs after the call has returned."
                            + " Use synchronized blocks between the awaits.");
        }
    }

    void checkAwaitEach(TreePath call, Place place) {
        if (Syntax.outsideParentheses(call).getLeaf() instanceof EnhancedForLoopTree) {
            checkSuspension(call, "awaitEach", place);
        } else {
            report.error(
                    call.getLeaf(),
                    "awaitEach is only allowed as the expression of a for-each loop."
                            + " Write for (var item : awaitEach(...)), or await next() yourself.");
        }
    }

    /** Gives the generator that the call is in; null after an error here or in its declaration. */
    @Nullable
    AsyncBody checkEmit(TreePath call, Place place) {
        AsyncBody body = place.body();
        if (body == null && place.zone() == Place.Zone.ASYNC) {
            // The method's return type has been refused, and may be that of a stream whose adapter is missing.
            return null;
        }
        if (place.zone() == Place.Zone.PLAIN && WrongImport.isAround(file, call.getLeaf())) {
            report.error(call.getLeaf(), WrongImport.message("emit"));
            return null;
        }
        if (body == null || body.kind() != AsyncBody.Kind.GENERATOR) {
            report.error(
                    call.getLeaf(),
                    "emit is only allowed directly in a generator. Put it in an @Async method that returns"
                            + " AsyncIterator<T> or another stream, outside any lambda or class.");
            return null;
        }
        checkSuspension(call, "emit", place);
        return body;
    }

    void checkSuspension(TreePath path, String what, Place place) {
        Tree tree = path.getLeaf();
        switch (place.zone()) {
            case ASYNC -> {}
            case LOCKED ->
                report.error(
                        tree,
                        what + " can't be inside a synchronized block, since other tasks would run while the thread"
                                + " holds the monitor. Move it out of the block.");
            case PLAIN_LAMBDA ->
                report.error(
                        tree,
                        what + " can't be in a plain lambda, which can't suspend. " + LambdaForms.forAwait(file, path));
            case PLAIN ->
                report.error(
                        tree,
                        WrongImport.isAround(file, tree)
                                ? WrongImport.message(what)
                                : what
                                        + " is only allowed in async code. Mark the method @Async and return a Coroutine,"
                                        + " wrap the code in async(() -> ...), or call run(...) to start a loop.");
        }
    }
}
