package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.List;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Checks the places where a generator hands over items. */
final class Emits {
    private final SourceFile file;
    private final Reporter report;

    Emits(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void checkEmit(TreePath path, AsyncBody generator) {
        ExpressionTree item =
                ((MethodInvocationTree) path.getLeaf()).getArguments().get(0);
        TypeMirror wanted = Typing.argumentBound(generator.gives());
        if (wanted != null && !fits(item, wanted)) {
            report.error(path.getLeaf(), Api.wrongItem(wanted));
        }
        checkOutsideScopes(path, generator);
    }

    /** Between two items the consumer runs in the same task, so a scope left open would cancel the consumer's code. */
    void checkOutsideScopes(TreePath path, AsyncBody generator) {
        for (TreePath inner = path; !inner.getLeaf().equals(generator.code()); inner = inner.getParentPath()) {
            if (inner.getParentPath().getLeaf() instanceof TryTree attempt && opensScope(attempt, inner.getLeaf())) {
                report.error(
                        path.getLeaf(),
                        "A generator can't emit inside a Timeout or TaskGroup, which would cancel its consumer's code."
                                + " Compute the item inside the block, and emit it after.");
                return;
            }
        }
    }

    private boolean opensScope(TryTree attempt, Tree around) {
        List<? extends Tree> resources = attempt.getResources();
        int open = around.equals(attempt.getBlock()) ? resources.size() : Math.max(0, resources.indexOf(around));
        return resources.subList(0, open).stream()
                .map(file::type)
                .anyMatch(type -> Api.is(type, Api.TIMEOUT) || Api.is(type, Api.TASK_GROUP));
    }

    private boolean fits(ExpressionTree item, TypeMirror wanted) {
        Types types = file.types();
        ExpressionTree tree = Syntax.skipParentheses(item);
        TypeMirror type = file.type(tree);
        if (type.getKind().isPrimitive()) {
            return types.isSubtype(
                    types.boxedClass(types.getPrimitiveType(type.getKind())).asType(), wanted);
        }
        List<ExpressionTree> branches = Suspensions.branches(tree);
        if (!branches.isEmpty()) {
            return branches.stream().allMatch(branch -> fits(branch, wanted));
        }
        if (type.getKind() == TypeKind.NULL || types.isAssignable(type, wanted)) {
            return true;
        }
        // javac inferred its type arguments with no target. It gets the real one when it compiles the generated code.
        return Typing.isPoly(file, tree)
                && (Api.is(type, "java.lang.Object") || types.isSubtype(types.erasure(type), types.erasure(wanted)));
    }
}
