package dev.fermata.processor.types;

import com.palantir.javapoet.ClassName;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Names classes and type variables for one member of a class. Every name rests on one question, {@link #means}.
 *
 * @param from where the member starts
 * @param to where it ends
 * @param onUse hears of each simple name that is relied on, which generated code must then not declare
 */
public record TypeNames(TypeScope scope, Imports imports, int from, int to, Consumer<String> onUse) {
    /** Whether the type's simple name means that type at the position, if need be after importing it. */
    boolean means(Element type, int position) {
        if (scope.isImplicit(type)) {
            return false;
        }
        String name = type.getSimpleName().toString();
        Set<Element> nearby = scope.typesNamed(name, position);
        boolean means = nearby.isEmpty()
                ? type instanceof TypeElement named && imports.provide(named, isImportable(named))
                : nearby.equals(Set.of(type));
        if (means) {
            onUse.accept(name);
        }
        return means;
    }

    /** The shortest safe name for the class, or null if it has none at the position. */
    @Nullable
    ClassName of(TypeElement type, int position) {
        if (type.getNestingKind() == NestingKind.ANONYMOUS) {
            return null;
        }
        String simple = type.getSimpleName().toString();
        // Declarations move within a body, maybe past a local class of this name.
        ClassName safer =
                scope.isRedeclared(simple, from, to) || scope.hasVariable(simple) ? qualified(type, position) : null;
        if (safer != null) {
            return safer;
        }
        return means(type, position) ? ClassName.get("", simple) : qualified(type, position);
    }

    private @Nullable ClassName qualified(TypeElement type, int position) {
        if (TypeScope.isLocalClass(type) || !scope.isAccessible(type)) {
            return null;
        } else if (type.getNestingKind() == NestingKind.MEMBER) {
            ClassName outer = of((TypeElement) Objects.requireNonNull(type.getEnclosingElement()), position);
            return outer == null ? null : outer.nestedClass(type.getSimpleName().toString());
        }
        String name = type.getQualifiedName().toString();
        int dot = name.indexOf('.');
        return dot > 0 && isFree(name.substring(0, dot), position) ? ClassName.get(type) : null;
    }

    /** A name that only javac, told by the processor, takes for this inaccessible class. */
    ClassName alias(TypeElement type) {
        String name =
                imports.alias(type, candidate -> !scope.isRedeclared(candidate, from, to) && isFree(candidate, from));
        onUse.accept(name);
        return ClassName.get("", name);
    }

    private boolean isFree(String name, int position) {
        return scope.typesNamed(name, position).isEmpty() && imports.isFree(name);
    }

    private boolean isImportable(TypeElement type) {
        return type.getNestingKind() == NestingKind.TOP_LEVEL
                && !type.getQualifiedName().contentEquals(type.getSimpleName())
                && scope.isAccessible(type);
    }
}
