package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Questions about lambdas, method references and the interfaces that they implement. */
final class Functions {
    private static final List<String> CALLERS_IN_PLACE = List.of(
            "java.lang.Iterable",
            "java.util.Arrays",
            "java.util.Iterator",
            "java.util.Map",
            "java.util.Optional",
            "java.util.OptionalDouble",
            "java.util.OptionalInt",
            "java.util.OptionalLong",
            "java.util.stream.BaseStream",
            "java.util.stream.Collectors");

    private Functions() {}

    /** The abstract method of a functional interface; null for any other type. */
    static @Nullable ExecutableElement abstractMethod(SourceFile file, TypeMirror type) {
        if (type.getKind() == TypeKind.INTERSECTION) {
            return ((IntersectionType) type)
                    .getBounds().stream()
                            .map(bound -> abstractMethod(file, bound))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
        }
        if (type.getKind() != TypeKind.DECLARED
                || !(file.types().asElement(type) instanceof TypeElement owner)
                || !file.elements().isFunctionalInterface(owner)) {
            return null;
        }
        List<ExecutableElement> methods =
                ElementFilter.methodsIn(file.elements().getAllMembers(owner));
        return methods.stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT) && !isObjects(method))
                .filter(method ->
                        methods.stream().noneMatch(other -> file.elements().overrides(other, method, owner)))
                .findFirst()
                .orElse(null);
    }

    /** An interface may repeat these without a lambda having to implement them. */
    private static boolean isObjects(ExecutableElement method) {
        return switch (method.toString()) {
            case "equals(java.lang.Object)", "hashCode()", "toString()" -> true;
            default -> false;
        };
    }

    /** Whether the lambda or method reference implements a {@code void} method, and so discards any value. */
    static boolean isVoid(SourceFile file, Tree function) {
        ExecutableElement method = abstractMethod(file, file.type(function));
        return method != null && method.getReturnType().getKind() == TypeKind.VOID;
    }

    /** What a function of this type returns, less any wildcard; null for any other type. */
    static @Nullable TypeMirror result(SourceFile file, TypeMirror type) {
        ExecutableElement method = abstractMethod(file, type);
        TypeMirror result =
                method == null ? null : signature(file, type, method).getReturnType();
        return result instanceof WildcardType wildcard ? wildcard.getExtendsBound() : result;
    }

    /** What the method's own signature wants this argument to return; null if that asks for no function there. */
    static @Nullable TypeMirror declaredResult(SourceFile file, TreePath function, ExecutableElement taker) {
        int position = positionOf(function);
        return position >= 0 && position < taker.getParameters().size()
                ? result(file, taker.getParameters().get(position).asType())
                : null;
    }

    private static int positionOf(TreePath argument) {
        MethodInvocationTree call =
                (MethodInvocationTree) Syntax.outsideParentheses(argument).getLeaf();
        return call.getArguments().stream()
                .map(Syntax::skipParentheses)
                .toList()
                .indexOf(argument.getLeaf());
    }

    /** The expressions whose values the lambda returns. */
    static List<ExpressionTree> returnedBy(LambdaExpressionTree lambda) {
        if (lambda.getBody() instanceof ExpressionTree value) {
            return List.of(value);
        }
        List<ExpressionTree> values = new ArrayList<>();
        Syntax.walk(lambda.getBody(), tree -> {
            if (tree instanceof ReturnTree exit && exit.getExpression() != null) {
                values.add(exit.getExpression());
            }
            return !Syntax.isOwnBody(tree);
        });
        return values;
    }

    /** The type of what the referenced method gives, with its class's type arguments filled in. */
    static TypeMirror referencedResult(SourceFile file, MemberReferenceTree reference, ExecutableElement method) {
        if (method.getReturnType().getKind() != TypeKind.TYPEVAR
                || method.getModifiers().contains(Modifier.STATIC)) {
            return method.getReturnType();
        }
        TypeMirror receiver = file.type(reference.getQualifierExpression());
        ExecutableElement implemented = abstractMethod(file, file.type(reference));
        // In `Supplier::get`, the first parameter is the receiver, and only it has the type arguments.
        if (file.element(reference.getQualifierExpression()) instanceof TypeElement
                && implemented != null
                && !implemented.getParameters().isEmpty()) {
            receiver = signature(file, file.type(reference), implemented)
                    .getParameterTypes()
                    .get(0);
        }
        return signature(file, receiver, method).getReturnType();
    }

    /** The method's signature as a member of this type. */
    static ExecutableType signature(SourceFile file, TypeMirror type, ExecutableElement method) {
        DeclaredType owner =
                Api.asSuper(file, type, owner(method).getQualifiedName().toString());
        return (ExecutableType) (owner == null ? method.asType() : file.types().asMemberOf(owner, method));
    }

    static TypeElement owner(ExecutableElement method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }

    /** Whether the method is declared in one of these classes or in a subtype. */
    static boolean belongsTo(SourceFile file, ExecutableElement method, List<String> classes) {
        return Api.isAny(file, owner(method).asType(), classes);
    }

    /** The method that the lambda or method reference is an argument of, if any. */
    static @Nullable ExecutableElement taker(SourceFile file, TreePath function) {
        return Syntax.outsideParentheses(function).getLeaf() instanceof MethodInvocationTree call
                        && file.element(call) instanceof ExecutableElement method
                ? method
                : null;
    }

    /** Whether it is given to a collection or a stream of the JDK, which calls it while the caller waits. */
    static boolean runsInPlace(SourceFile file, TreePath function) {
        ExecutableElement taker = taker(file, function);
        if (taker == null
                || !owner(taker).getQualifiedName().toString().startsWith("java.")
                || !belongsTo(file, taker, CALLERS_IN_PLACE)) {
            return false;
        }
        // `jobs.add(() -> ...)` only stores it: there the parameter is an element, not a function.
        int position = positionOf(function);
        List<? extends VariableElement> parameters = taker.getParameters();
        return position >= 0
                && position < parameters.size()
                && abstractMethod(file, parameters.get(position).asType()) != null;
    }
}
