package dev.fermata.processor.source;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Questions about how Java types an expression. */
public final class Typing {
    private static final List<String> BOXES = List.of(
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Boolean",
            "java.lang.Double",
            "java.lang.Character",
            "java.lang.Float",
            "java.lang.Short",
            "java.lang.Byte");

    private Typing() {}

    /** Whether the expression's type may depend on where it stands. Errs towards yes. */
    public static boolean isPoly(SourceFile file, ExpressionTree expression) {
        ExpressionTree tree = Syntax.skipParentheses(expression);
        if (tree instanceof MethodInvocationTree call) {
            return call.getTypeArguments().isEmpty()
                    && file.element(call) instanceof ExecutableElement method
                    && !method.getTypeParameters().isEmpty();
        } else if (tree instanceof NewClassTree creation) {
            return creation.getIdentifier() instanceof ParameterizedTypeTree type
                    && type.getTypeArguments().isEmpty();
        }
        return switch (tree.getKind()) {
            case LAMBDA_EXPRESSION, MEMBER_REFERENCE, CONDITIONAL_EXPRESSION, SWITCH_EXPRESSION -> true;
            default -> false;
        };
    }

    /** Whether inferring the expression's type without its target could fail, or change what it does. */
    public static boolean needsTarget(SourceFile file, ExpressionTree expression) {
        ExpressionTree tree = Syntax.skipParentheses(expression);
        if (!isPoly(file, tree)) {
            return false;
        }
        if (!(tree instanceof MethodInvocationTree call)) {
            return true;
        }
        // An array for variable arguments gets its class from the inference.
        boolean infersArray = file.symbol(call) instanceof ExecutableElement method
                && method.isVarArgs()
                && method.getParameters().stream()
                        .anyMatch(parameter -> parameter.asType() instanceof ArrayType array
                                && array.getComponentType().getKind() == TypeKind.TYPEVAR);
        return infersArray || call.getArguments().stream().anyMatch(argument -> needsTarget(file, argument));
    }

    /** Whether what stands before a dot or {@code ::} is evaluated, unlike a type, a package or {@code super}. */
    public static boolean isValue(SourceFile file, Tree qualifier) {
        if (qualifier instanceof IdentifierTree || qualifier instanceof MemberSelectTree) {
            return file.element(qualifier) instanceof VariableElement
                    && !Syntax.lastName(qualifier).equals("super");
        }
        return switch (qualifier.getKind()) {
            case PARAMETERIZED_TYPE, ARRAY_TYPE, PRIMITIVE_TYPE, ANNOTATED_TYPE -> false;
            default -> true;
        };
    }

    /** The primitive type that a value of this reference type unboxes to, if any. */
    public static @Nullable TypeMirror unboxed(SourceFile file, TypeMirror type) {
        TypeMirror erased = file.types().erasure(type);
        return BOXES.stream().anyMatch(box -> Api.is(erased, box))
                ? file.types().unboxedType(erased)
                : null;
    }

    /** Whether the method that the lambda implements returns anything. */
    public static boolean givesValue(SourceFile file, LambdaExpressionTree lambda) {
        TypeElement type = (TypeElement) file.types().asElement(file.type(lambda));
        return ElementFilter.methodsIn(file.elements().getAllMembers(type)).stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT))
                .noneMatch(method -> method.getReturnType().getKind() == TypeKind.VOID);
    }

    public static boolean isString(TypeMirror type) {
        return Api.is(type, "java.lang.String");
    }

    /** The supertype that is this class, as a call on a value sees it: with wildcards captured, also in a bound. */
    public static @Nullable TypeMirror capturedAs(SourceFile file, TypeMirror type, String qualifiedName) {
        TypeMirror captured = file.types().capture(type);
        if (Api.is(captured, qualifiedName)) {
            return captured;
        }
        List<? extends TypeMirror> parents = captured.getKind() == TypeKind.TYPEVAR
                ? List.of(((TypeVariable) captured).getUpperBound())
                : file.types().directSupertypes(captured);
        for (TypeMirror parent : parents) {
            TypeMirror found = capturedAs(file, parent, qualifiedName);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The most that is known about the only type argument of a generic type; null if that is just Object. */
    public static @Nullable TypeMirror argumentBound(@Nullable TypeMirror type) {
        if (type == null || type.getKind() != TypeKind.DECLARED) {
            return null;
        }
        List<? extends TypeMirror> arguments = ((DeclaredType) type).getTypeArguments();
        if (arguments.isEmpty()) {
            return null;
        }
        return arguments.get(0) instanceof WildcardType wildcard ? wildcard.getExtendsBound() : arguments.get(0);
    }
}
