package dev.fermata.processor.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Reads the signatures of an adapter's methods. */
final class Signatures {
    private Signatures() {}

    static @Nullable AnnotationMirror annotation(Element method, String annotationName) {
        for (AnnotationMirror annotation : method.getAnnotationMirrors()) {
            if (Api.isNamed(annotation.getAnnotationType().asElement(), annotationName)) {
                return annotation;
            }
        }
        return null;
    }

    static String viaName(Element method, String annotationName) {
        return Objects.toString(value(Objects.requireNonNull(annotation(method, annotationName)), "via"), "");
    }

    /** What is written for the annotation's element; null if that is left to its default. */
    static @Nullable Object value(AnnotationMirror annotation, String name) {
        return annotation.getElementValues().entrySet().stream()
                .filter(entry -> entry.getKey().getSimpleName().contentEquals(name))
                .map(entry -> entry.getValue().getValue())
                .findFirst()
                .orElse(null);
    }

    static TypeElement owner(ExecutableElement method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }

    static TypeMirror parameter(ExecutableElement method) {
        return method.getParameters().get(0).asType();
    }

    /** The methods beside this one that a call with this name and one argument could mean. */
    static List<ExecutableElement> overloads(ExecutableElement sibling, CharSequence name) {
        return ElementFilter.methodsIn(owner(sibling).getEnclosedElements()).stream()
                .filter(method -> method.getSimpleName().contentEquals(name)
                        && method.getParameters().size() == 1)
                .toList();
    }

    /**
     * The method that Java picks for such an operand, provided that it is static, as visible as the adapter, and returns
     * the wrapper of that value.
     */
    static @Nullable ExecutableElement via(
            SourceFile file,
            ExecutableElement adapter,
            String name,
            TypeMirror operand,
            String wrapper,
            TypeMirror value) {
        Types types = file.types();
        List<ExecutableElement> applicable = overloads(adapter, name).stream()
                .filter(method -> types.isSubtype(types.erasure(operand), types.erasure(parameter(method))))
                .toList();
        return applicable.stream()
                .filter(method -> applicable.stream()
                        .allMatch(other ->
                                types.isSubtype(types.erasure(parameter(method)), types.erasure(parameter(other)))))
                .filter(method -> method.getModifiers().contains(Modifier.STATIC)
                        && visibility(method) >= visibility(adapter)
                        && converts(file, method, operand, wrapper, value))
                .findFirst()
                .orElse(null);
    }

    private static int visibility(Element method) {
        if (method.getModifiers().contains(Modifier.PUBLIC)) {
            return 3;
        } else if (method.getModifiers().contains(Modifier.PROTECTED)) {
            return 2;
        }
        return method.getModifiers().contains(Modifier.PRIVATE) ? 0 : 1;
    }

    private static boolean converts(
            SourceFile file, ExecutableElement method, TypeMirror operand, String wrapper, TypeMirror value) {
        TypeMirror parameter = parameter(method);
        TypeMirror given = parameter instanceof DeclaredType type && type.asElement() instanceof TypeElement named
                ? Api.asSuper(file, operand, named.getQualifiedName().toString())
                : operand;
        TypeMirror made = Api.isAny(file, method.getReturnType(), List.of(wrapper))
                ? Typing.argumentBound(Api.asSuper(file, method.getReturnType(), wrapper))
                : null;
        Map<Element, TypeMirror> variables = new HashMap<>();
        return given != null
                && made != null
                && matches(file.types(), parameter, given, variables)
                && matches(file.types(), made, value, variables);
    }

    /** Whether the pattern is the type, once its type variables stand for what they first met. */
    private static boolean matches(
            Types types, TypeMirror anyPattern, TypeMirror anyType, Map<Element, TypeMirror> variables) {
        TypeMirror pattern = withoutExtends(anyPattern);
        TypeMirror type = withoutExtends(anyType);
        if (pattern.getKind() == TypeKind.TYPEVAR) {
            TypeMirror earlier = variables.putIfAbsent(types.asElement(pattern), type);
            return earlier == null || types.isSameType(earlier, type);
        } else if (pattern instanceof ArrayType left && type instanceof ArrayType right) {
            return matches(types, left.getComponentType(), right.getComponentType(), variables);
        } else if (pattern instanceof DeclaredType left && type instanceof DeclaredType right) {
            List<? extends TypeMirror> patterns = left.getTypeArguments();
            List<? extends TypeMirror> arguments = right.getTypeArguments();
            boolean same = left.asElement().equals(right.asElement()) && patterns.size() == arguments.size();
            for (int i = 0; same && i < patterns.size(); i++) {
                same = matches(types, patterns.get(i), arguments.get(i), variables);
            }
            return same;
        }
        return pattern.getKind() == TypeKind.WILDCARD || types.isSameType(pattern, type);
    }

    static TypeMirror withoutExtends(TypeMirror type) {
        return type instanceof WildcardType wildcard && wildcard.getExtendsBound() != null
                ? wildcard.getExtendsBound()
                : type;
    }
}
