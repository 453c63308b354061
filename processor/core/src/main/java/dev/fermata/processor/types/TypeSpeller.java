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
import java.util.function.Function;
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
    private final TypeNames names;
    private final int position;
    private final boolean usesAliases;
    private final List<Element> localClasses = new ArrayList<>();
    private boolean namesHider;
    private Function<TypeMirror, @Nullable TypeName> standIns = type -> null;

    /** With aliases it can write inaccessible classes too, but only for javac with the processor. */
    public TypeSpeller(TypeNames names, int position, boolean usesAliases) {
        this.names = names;
        this.position = position;
        this.usesAliases = usesAliases;
    }

    /**
     * Whether it has named a type variable or local class that hides another type. In the {@code extends} clause of a
     * local class, javac takes such a name for the hidden type.
     */
    public boolean namesHider() {
        return namesHider;
    }

    /** The local classes that have been named so far. */
    public List<Element> localClasses() {
        return localClasses;
    }

    /** Writes the type with a stand-in for each part that has no name. */
    @Nullable
    TypeName spell(TypeMirror type, Function<TypeMirror, @Nullable TypeName> given) {
        Function<TypeMirror, @Nullable TypeName> outer = standIns;
        standIns = given;
        TypeName name = spell(type);
        standIns = outer;
        return name;
    }

    public @Nullable TypeName spell(TypeMirror type) {
        TypeName name = switch (type.getKind()) {
            case DECLARED -> declared((DeclaredType) type);
            case ARRAY -> array((ArrayType) type);
            case WILDCARD -> wildcard((WildcardType) type);
            case TYPEVAR -> variable(((TypeVariable) type).asElement());
            default -> type.getKind().isPrimitive() ? TypeName.get(type).withoutAnnotations() : null;
        };
        return name != null ? name : standIns.apply(type);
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
        if (!names.means(variable, position)) {
            return null;
        }
        namesHider |= names.scope().hidesAnother(name, position);
        return TypeVariableName.get(name);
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
            TypeName outer = names.scope().isAccessible(element) ? spell(type.getEnclosingType()) : null;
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
        ClassName name = names.of(type, position);
        if (name == null) {
            return usesAliases && !names.scope().isAccessible(type) ? names.alias(type) : null;
        }
        Element first = type;
        for (int i = 1; i < name.simpleNames().size(); i++) {
            first = Objects.requireNonNull(first.getEnclosingElement());
        }
        if (TypeScope.isLocalClass(first)) {
            localClasses.add(first);
            namesHider |= names.scope().hidesAnother(first.getSimpleName().toString(), position);
        }
        return name;
    }
}
