package dev.fermata.processor.source;

import com.sun.source.tree.ExpressionTree;
import java.util.List;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** What a generator can emit: what Java would assign to its item type or, if that is a box, to the primitive in it. */
public final class Items {
    private Items() {}

    public static boolean fits(SourceFile file, ExpressionTree item, TypeMirror wanted) {
        return values(file, item).stream()
                .allMatch(value -> fitsAsItIs(file, value, wanted) || converts(file, value, wanted));
    }

    /** Whether the item has to become another kind of number, as {@code 1} does for a {@code Long}. */
    public static boolean needsConversion(SourceFile file, ExpressionTree item, TypeMirror wanted) {
        return values(file, item).stream()
                .anyMatch(value -> !fitsAsItIs(file, value, wanted) && converts(file, value, wanted));
    }

    /** The item itself or, for a choice whose branches are boxed one by one, each of those. */
    private static List<ExpressionTree> values(SourceFile file, ExpressionTree item) {
        ExpressionTree tree = Syntax.skipParentheses(item);
        List<ExpressionTree> branches = Suspensions.branches(tree);
        return branches.isEmpty() || file.type(tree).getKind().isPrimitive()
                ? List.of(tree)
                : branches.stream()
                        .flatMap(branch -> values(file, branch).stream())
                        .toList();
    }

    private static boolean fitsAsItIs(SourceFile file, ExpressionTree value, TypeMirror wanted) {
        Types types = file.types();
        TypeMirror type = file.type(value);
        if (type.getKind().isPrimitive()) {
            return types.isSubtype(
                    types.boxedClass(types.getPrimitiveType(type.getKind())).asType(), wanted);
        }
        if (type.getKind() == TypeKind.NULL || types.isAssignable(type, wanted)) {
            return true;
        }
        // javac inferred its type arguments with no target. It gets the real one when it compiles the generated code.
        return Typing.isPoly(file, value)
                && (Api.is(type, "java.lang.Object") || types.isSubtype(types.erasure(type), types.erasure(wanted)));
    }

    private static boolean converts(SourceFile file, ExpressionTree value, TypeMirror wanted) {
        TypeMirror primitive = wanted.getKind() == TypeKind.DECLARED ? Typing.unboxed(file, wanted) : null;
        if (primitive == null) {
            return false;
        }
        TypeMirror type = file.type(value);
        if (type.getKind() != TypeKind.LONG && file.facts().constantValue(value) instanceof Integer constant) {
            int number = constant;
            boolean narrows = switch (primitive.getKind()) {
                case BYTE -> number == (byte) number;
                case SHORT -> number == (short) number;
                case CHAR -> number == (char) number;
                default -> false;
            };
            if (narrows && type.getKind() != TypeKind.BOOLEAN) {
                return true;
            }
        }
        return file.types().isAssignable(type, primitive);
    }
}
