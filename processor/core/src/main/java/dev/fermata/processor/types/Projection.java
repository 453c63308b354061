package dev.fermata.processor.types;

import com.palantir.javapoet.ClassName;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;

/** Finds the nearest supertype that can be written, much as {@code var} does (JLS 4.10.5). */
public final class Projection {
    private final Types types;
    private final TypeMirror object;
    private final TypeSpeller speller;
    private final Set<Element> visiting = new HashSet<>();
    private final Predicate<TypeMirror> isKept;
    private boolean lossy;

    public Projection(SourceFile file, TypeSpeller speller) {
        this(file, speller, part -> false);
    }

    /** Leaves alone the parts that something else will stand for. */
    Projection(SourceFile file, TypeSpeller speller, Predicate<TypeMirror> isKept) {
        this.isKept = isKept;
        this.types = file.types();
        this.object = file.elements().getTypeElement("java.lang.Object").asType();
        this.speller = speller;
    }

    /** Whether more than captures had to go, so that {@code var} would have kept a better type. */
    public boolean wasLossy() {
        return lossy;
    }

    public TypeMirror upward(TypeMirror type) {
        if (isWritable(type)) {
            return type;
        }
        return switch (type.getKind()) {
            case ARRAY -> types.getArrayType(upward(((ArrayType) type).getComponentType()));
            case TYPEVAR -> bound((TypeVariable) type);
            case UNION -> upward(commonType(type));
            case INTERSECTION -> nearest(((IntersectionType) type).getBounds());
            case DECLARED -> declared((DeclaredType) type, this::argument);
            default -> object;
        };
    }

    /** What the alternatives of a multi-catch have in common; any other type as it is. */
    public static TypeMirror commonType(TypeMirror type) {
        return type.getKind() == TypeKind.UNION
                ? ((DeclaredType) type).asElement().asType()
                : type;
    }

    /**
     * The type with each capture replaced by its bound. That is no supertype, but it has the same erasure and keeps
     * the shape that a generic method may ask for, as in {@code Set<Entry<K, V>>}.
     */
    public TypeMirror withBounds(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED && !isWritable(type)
                ? declared(
                        (DeclaredType) type,
                        inner -> inner instanceof WildcardType ? argument(inner) : withBounds(inner))
                : upward(type);
    }

    private TypeMirror bound(TypeVariable variable) {
        Element element = variable.asElement();
        if (!visiting.add(element)) {
            return object;
        }
        lossy |= !isCapture(variable);
        TypeMirror bound = upward(variable.getUpperBound());
        visiting.remove(element);
        return bound;
    }

    private TypeMirror nearest(List<? extends TypeMirror> supertypes) {
        lossy = true;
        return supertypes.stream()
                .filter(type -> !isObject(type))
                .findFirst()
                .map(this::upward)
                .orElse(object);
    }

    /** A class can be an argument of its own supertype, as every enum is. */
    private TypeMirror above(DeclaredType type) {
        if (!visiting.add(type.asElement())) {
            return object;
        }
        TypeMirror parent = nearest(types.directSupertypes(type));
        visiting.remove(type.asElement());
        return parent;
    }

    private TypeMirror declared(DeclaredType type, UnaryOperator<TypeMirror> project) {
        TypeElement element = (TypeElement) type.asElement();
        if (speller.name(element) == null) {
            return isObject(type) ? type : above(type);
        }
        TypeMirror[] arguments = type.getTypeArguments().stream().map(project).toArray(TypeMirror[]::new);
        TypeMirror outer = type.getEnclosingType();
        if (outer.getKind() != TypeKind.DECLARED) {
            return types.getDeclaredType(element, arguments);
        }
        DeclaredType projected = (DeclaredType) upward(outer);
        boolean sameClass = projected.asElement().equals(((DeclaredType) outer).asElement());
        TypeMirror result = types.getDeclaredType(sameClass ? projected : (DeclaredType) outer, element, arguments);
        return isWritable(result) ? result : above(type);
    }

    private TypeMirror argument(TypeMirror type) {
        if (isWritable(type)) {
            return type;
        }
        TypeMirror upper = type;
        TypeMirror lower = type;
        if (type instanceof WildcardType wildcard) {
            upper = wildcard.getExtendsBound();
            lower = wildcard.getSuperBound();
        }
        while (lower != null && lower.getKind() == TypeKind.TYPEVAR && !isWritable(lower)) {
            lower = ((TypeVariable) lower).getLowerBound();
        }
        if (lower != null && isWritable(lower)) {
            return types.getWildcardType(null, lower);
        }
        lossy |= upper == null && lower != null && lower.getKind() != TypeKind.NULL;
        TypeMirror bound = upper == null ? object : upward(upper);
        if (bound.getKind() == TypeKind.INTERSECTION) {
            // javac's API makes no wildcard with such a bound, so whoever kept the intersection has to write one.
            return Objects.requireNonNull(upper);
        }
        return types.getWildcardType(isObject(bound) ? null : bound, null);
    }

    private boolean isWritable(TypeMirror type) {
        return speller.spell(type, part -> isKept.test(part) ? ClassName.OBJECT : null) != null;
    }

    static boolean isCapture(TypeMirror type) {
        return type.getKind() == TypeKind.TYPEVAR
                && !SourceVersion.isIdentifier(((TypeVariable) type).asElement().getSimpleName());
    }

    private static boolean isObject(TypeMirror type) {
        return Api.is(type, "java.lang.Object");
    }
}
