package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * Tells a generic method that hands back what it held or was given from one that may make a new coroutine. It goes by
 * the signature alone, so that the verdict is the same whether the method comes from source or from a jar.
 */
final class PassThroughMethods {
    /** These keep even what a function of the caller's makes, as {@code computeIfAbsent} does. */
    private static final List<String> KEEPERS = List.of("java.util.Map", "java.util.Collection", "java.util.Objects");

    private static final List<String> HOLDERS = List.of(
            "java.lang.Iterable", "java.util.Iterator", "java.util.Map", "java.util.Map.Entry", "java.util.Optional");

    /** Their value is the fresh result of some computation. */
    private static final List<String> RESULTS =
            List.of(Api.AWAITABLE, Api.COMPLETION_STAGE, "java.util.concurrent.Future");

    private PassThroughMethods() {}

    static boolean keeps(SourceFile file, ExecutableElement method) {
        return Functions.belongsTo(file, method, KEEPERS);
    }

    static boolean handsBack(SourceFile file, ExecutableElement method) {
        TypeMirror result = method.getReturnType();
        if (result.getKind() != TypeKind.TYPEVAR) {
            return false;
        }
        if (keeps(file, method)) {
            return true;
        }
        List<TypeMirror> parameters = parametersAbout(file, method, result);
        if (parameters.stream().anyMatch(parameter -> makes(file, parameter, result))) {
            return false;
        }
        if (parameters.stream()
                .anyMatch(
                        parameter -> parameter.getKind() != TypeKind.DECLARED || Api.isAny(file, parameter, HOLDERS))) {
            return true;
        }
        if (isOwnVariable(file, method, result)) {
            return false;
        }
        return Functions.belongsTo(file, method, HOLDERS)
                || !(method.getModifiers().contains(Modifier.ABSTRACT)
                        || Functions.belongsTo(file, method, RESULTS)
                        || implementsFunction(file, Functions.owner(method).asType(), method));
    }

    /** The arguments that a static method such as {@code requireNonNull} gives back, with nowhere to keep them. */
    static List<ExpressionTree> passedThrough(SourceFile file, MethodInvocationTree call, ExecutableElement method) {
        TypeMirror result = method.getReturnType();
        if (result.getKind() != TypeKind.TYPEVAR
                || !method.getModifiers().contains(Modifier.STATIC)
                || !parametersAbout(file, method, result).stream()
                        .allMatch(type -> type.getKind() == TypeKind.TYPEVAR)) {
            return List.of();
        }
        List<ExpressionTree> passed = new ArrayList<>();
        for (int i = 0; i < method.getParameters().size(); i++) {
            if (mentions(file, method.getParameters().get(i).asType(), result)) {
                passed.add(call.getArguments().get(i));
            }
        }
        return passed;
    }

    /** Whether the call gives a future, an optional or a stream of what a function among its arguments makes. */
    static boolean wrapsWhatItMakes(SourceFile file, ExecutableElement method) {
        TypeMirror result = method.getReturnType();
        return Functions.owner(method).getQualifiedName().toString().startsWith("java.")
                && (Api.isAny(file, result, RESULTS)
                        || Api.isAny(file, result, List.of("java.util.Optional", "java.util.stream.Stream")))
                && mapsWithFunction(file, method);
    }

    /** Whether a function among its arguments makes what its result holds. */
    static boolean mapsWithFunction(SourceFile file, ExecutableElement method) {
        TypeMirror item = ownItem(file, method);
        return item != null
                && parametersAbout(file, method, item).stream().anyMatch(parameter -> makes(file, parameter, item));
    }

    /** Whether its result holds any type that the caller asks for, though no argument has a value of that. */
    static boolean inventsItsValue(SourceFile file, ExecutableElement method) {
        TypeMirror item = ownItem(file, method);
        return item != null && parametersAbout(file, method, item).isEmpty();
    }

    /** The only type argument of its result, if that is a type variable of the method. */
    private static @Nullable TypeMirror ownItem(SourceFile file, ExecutableElement method) {
        return method.getReturnType() instanceof DeclaredType result
                        && result.getTypeArguments().size() == 1
                        && isOwnVariable(file, method, result.getTypeArguments().get(0))
                ? result.getTypeArguments().get(0)
                : null;
    }

    private static boolean isOwnVariable(SourceFile file, ExecutableElement method, TypeMirror type) {
        return method.getTypeParameters().stream()
                .anyMatch(own -> own.equals(file.types().asElement(type)));
    }

    private static List<TypeMirror> parametersAbout(SourceFile file, ExecutableElement method, TypeMirror variable) {
        return method.getParameters().stream()
                .map(VariableElement::asType)
                .filter(type -> mentions(file, type, variable))
                .toList();
    }

    private static boolean makes(SourceFile file, TypeMirror parameter, TypeMirror variable) {
        ExecutableElement function =
                Api.isAny(file, parameter, HOLDERS) ? null : Functions.abstractMethod(file, parameter);
        return function != null
                && mentions(file, Functions.signature(file, parameter, function).getReturnType(), variable);
    }

    private static boolean implementsFunction(SourceFile file, TypeMirror type, ExecutableElement method) {
        ExecutableElement function = Functions.abstractMethod(file, type);
        return (function != null && file.elements().overrides(method, function, Functions.owner(method)))
                || file.types().directSupertypes(type).stream()
                        .anyMatch(parent -> implementsFunction(file, parent, method));
    }

    private static boolean mentions(SourceFile file, @Nullable TypeMirror type, TypeMirror variable) {
        return type != null
                && switch (type.getKind()) {
                    case TYPEVAR ->
                        Objects.equals(
                                file.types().asElement(type), file.types().asElement(variable));
                    case ARRAY -> mentions(file, ((ArrayType) type).getComponentType(), variable);
                    case WILDCARD ->
                        mentions(file, ((WildcardType) type).getExtendsBound(), variable)
                                || mentions(file, ((WildcardType) type).getSuperBound(), variable);
                    case DECLARED ->
                        ((DeclaredType) type)
                                .getTypeArguments().stream().anyMatch(argument -> mentions(file, argument, variable));
                    default -> false;
                };
    }
}
