package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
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

/** Checks the type of the items that a generator hands over. */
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
