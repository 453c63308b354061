package dev.fermata.processor.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * What an annotation says to do with the body of a void method.
 *
 * @param via takes the body; null if the annotation names no method that can
 */
public record VoidAdapter(@Nullable ExecutableElement via) {
    /** The adapter of one of the element's annotations, or of theirs; null if there is none. */
    public static @Nullable VoidAdapter of(Element annotated) {
        AnnotationMirror marker = findMeta(annotated, Api.VOID_ADAPTER);
        if (marker == null) {
            return null;
        }
        Map<String, Object> values = new HashMap<>();
        marker.getElementValues().forEach((name, value) -> values.put(name.getSimpleName() + "", value.getValue()));
        List<ExecutableElement> named = values.get("in") instanceof DeclaredType owner
                ? ElementFilter.methodsIn(owner.asElement().getEnclosedElements()).stream()
                        .filter(method -> method.getSimpleName().toString().equals(values.get("via")))
                        .filter(method -> method.getParameters().size() == 1)
                        .toList()
                : List.of();
        return new VoidAdapter(named.size() == 1 && takesABody(named.get(0)) ? named.get(0) : null);
    }

    private static boolean takesABody(ExecutableElement method) {
        TypeMirror value = Typing.argumentBound(Signatures.parameter(method));
        return method.getModifiers().containsAll(List.of(Modifier.PUBLIC, Modifier.STATIC))
                && method.getReturnType().getKind() == TypeKind.VOID
                && method.getThrownTypes().isEmpty()
                && Api.is(Signatures.parameter(method), Api.COROUTINE)
                && value != null
                && Api.is(value, "java.lang.Void");
    }

    /** The annotation of this name on the element, on its annotations, or on theirs. */
    public static @Nullable AnnotationMirror findMeta(Element annotated, String name) {
        return findMeta(annotated, name, new HashSet<>());
    }

    private static @Nullable AnnotationMirror findMeta(Element annotated, String name, Set<Element> seen) {
        for (AnnotationMirror annotation : annotated.getAnnotationMirrors()) {
            Element type = annotation.getAnnotationType().asElement();
            AnnotationMirror found =
                    Api.isNamed(type, name) ? annotation : seen.add(type) ? findMeta(type, name, seen) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
