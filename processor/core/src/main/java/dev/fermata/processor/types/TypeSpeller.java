package dev.fermata.processor.types;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import com.palantir.javapoet.WildcardTypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Writes types for one position in a file. Each method gives null for a type that can't be written there. */
public final class TypeSpeller {
    private final TypeScope scope;
    private final Imports imports;
    private final int position;
    private final List<Element> localClasses = new ArrayList<>();

    public TypeSpeller(TypeScope scope, Imports imports, int position) {
        this.scope = scope;
        this.imports = imports;
        this.position = position;
    }

    /** The local classes that have been named so far. */
    public List<Element> localClasses() {
        return localClasses;
    }

    public @Nullable TypeName spell(TypeMirror type) {
        return switch (type.getKind()) {
            case DECLARED -> declared((DeclaredType) type);
            case ARRAY -> array((ArrayType) type);
            case WILDCARD -> wildcard((WildcardType) type);
            case TYPEVAR -> variable(((TypeVariable) type).asElement());
            default -> type.getKind().isPrimitive() ? TypeName.get(type).withoutAnnotations() : null;
        };
    }

    private @Nullable TypeName array(ArrayType type) {
        TypeName component = spell(type.getComponentType());
        return component == null ? null : ArrayTypeName.of(component);
    }

    private @Nullable TypeName wildcard(WildcardType type) {
        TypeMirror lower = type.getSuperBound();
        TypeMirror bound = lower != null ? lower : type.getExtendsBound();
        if (bound == null) {
            return WildcardTypeName.subtypeOf(Object.class);
        }
        TypeName name = spell(bound);
        if (name == null) {
            return null;
        }
        return lower != null ? WildcardTypeName.supertypeOf(name) : WildcardTypeName.subtypeOf(name);
    }

    private @Nullable TypeName variable(Element variable) {
        String name = variable.getSimpleName().toString();
        return scope.typesNamed(name, position).equals(List.of(variable)) ? TypeVariableName.get(name) : null;
    }

    private @Nullable TypeName declared(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        List<TypeName> arguments = new ArrayList<>();
        for (TypeMirror argument : type.getTypeArguments()) {
            TypeName name = spell(argument);
            if (name == null) {
                return null;
            }
            arguments.add(name);
        }
        TypeName raw;
        if (element.getNestingKind() == NestingKind.MEMBER && hasGenericOuter(element.asType())) {
            TypeName outer = scope.isAccessible(element) ? spell(type.getEnclosingType()) : null;
            String name = element.getSimpleName().toString();
            if (outer instanceof ParameterizedTypeName generic) {
                return generic.nestedClass(name, arguments);
            }
            raw = outer instanceof ClassName plain ? plain.nestedClass(name) : null;
        } else {
            raw = name(element);
        }
        return raw instanceof ClassName name && !arguments.isEmpty()
                ? ParameterizedTypeName.get(name, arguments.toArray(TypeName[]::new))
                : raw;
    }

    private static boolean hasGenericOuter(TypeMirror type) {
        DeclaredType inner = (DeclaredType) type;
        TypeMirror outer = inner.getEnclosingType();
        return outer.getKind() == TypeKind.DECLARED
                && ((TypeElement) inner.asElement()).getNestingKind() == NestingKind.MEMBER
                && (!((DeclaredType) outer).getTypeArguments().isEmpty() || hasGenericOuter(outer));
    }

    /** The shortest name for the class. */
    public @Nullable ClassName name(TypeElement type) {
        NestingKind nesting = type.getNestingKind();
        if (nesting == NestingKind.ANONYMOUS) {
            return null;
        }
        String simple = type.getSimpleName().toString();
        List<Element> nearby = scope.typesNamed(simple, position);
        if (nearby.equals(List.of(type))) {
            noteLocalClass(type);
            return ClassName.get("", simple);
        }
        if (nesting == NestingKind.LOCAL || !scope.isAccessible(type)) {
            return null;
        }
        boolean isTopLevel = nesting == NestingKind.TOP_LEVEL;
        boolean hasPackage = type.getQualifiedName().length() > simple.length();
        if (nearby.isEmpty() && imports.provide(type, isTopLevel && hasPackage)) {
            return ClassName.get("", simple);
        }
        if (isTopLevel) {
            return hasPackage ? ClassName.get(type) : null;
        }
        ClassName outer = name((TypeElement) Objects.requireNonNull(type.getEnclosingElement()));
        return outer == null ? null : outer.nestedClass(simple);
    }

    private void noteLocalClass(TypeElement type) {
        if (type.getNestingKind() == NestingKind.LOCAL) {
            localClasses.add(type);
        }
    }
}
