package dev.fermata.processor.types;

import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import com.palantir.javapoet.WildcardTypeName;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * Has javac infer a type that can't be written. Each part with no name becomes a type parameter of a method that is
 * never called. Its bounds make an intersection, and an argument can lend it an anonymous or hidden type.
 *
 * <pre>{@code
 * List<? extends Record & Shape>   =>   <T extends Record & Shape> List<? extends T> type()
 * }</pre>
 */
public final class Witness {
    private final SourceFile file;
    private final TypeSpeller speller;
    private final UnaryOperator<String> fresh;
    private final List<Unknown> unknowns = new ArrayList<>();
    private final Map<String, TypeName> parameters = new LinkedHashMap<>();
    private final TypeMirror result;

    private record Unknown(TypeMirror type, String name) {}

    /** Takes a source of unused names. */
    public Witness(SourceFile file, TypeSpeller speller, UnaryOperator<String> fresh, TypeMirror result) {
        this.file = file;
        this.speller = speller;
        this.fresh = fresh;
        this.result = result;
    }

    /** Adds a parameter of this type if it would tell javac a part of the result that is still unknown. */
    public boolean takes(TypeMirror argument) {
        List<TypeMirror> wanted = new ArrayList<>();
        collectNameless(result, wanted);
        List<TypeMirror> offered = new ArrayList<>();
        collectNameless(argument, offered);
        offered.removeIf(part -> find(part) != null
                || wanted.stream().noneMatch(other -> file.types().isSameType(part, other)));
        if (offered.isEmpty()) {
            return false;
        }
        offered.forEach(this::unknown);
        parameters.put(fresh.apply("sample"), Objects.requireNonNull(speller.spell(argument, this::unknown)));
        return true;
    }

    /** The declaration of the method, named {@code type}; null if there is nothing to infer. */
    public @Nullable String method() {
        TypeName returned = inferable(result);
        if (unknowns.isEmpty()) {
            return null;
        }
        StringJoiner variables = new StringJoiner(", ", "<", "> ");
        // A bound may bring in more unknowns.
        for (int i = 0; i < unknowns.size(); i++) {
            StringJoiner bounds = new StringJoiner(" & ", " extends ", "").setEmptyValue("");
            for (TypeMirror bound : bounds(file, speller, unknowns.get(i).type)) {
                if (!Api.is(bound, "java.lang.Object")) {
                    bounds.add(inferable(bound).toString());
                }
            }
            variables.add(unknowns.get(i).name + bounds);
        }
        StringJoiner declared = new StringJoiner(", ");
        parameters.forEach((name, type) -> declared.add(type + " " + name));
        return variables.toString() + returned + " type(" + declared + ") { return null; }";
    }

    /** Whether a type argument is an intersection, and so beyond what a generic call infers without its target. */
    public static boolean hasJoinedArgument(SourceFile file, TypeSpeller speller, TypeMirror type) {
        Projection projection = new Projection(file, speller, Witness::isIntersection);
        projection.upward(type);
        return !projection.wasLossy() && isJoinedInside(type);
    }

    private static boolean isJoinedInside(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED
                && ((DeclaredType) type)
                        .getTypeArguments().stream()
                                .anyMatch(argument -> isIntersection(argument) || isJoinedInside(argument));
    }

    /** The nearest supertype that is made of names, intersections and what the arguments lend. */
    private TypeName inferable(TypeMirror type) {
        TypeMirror projected =
                new Projection(file, speller, part -> find(part) != null || isIntersection(part)).upward(type);
        return Objects.requireNonNull(speller.spell(
                projected,
                part -> part.getKind() == TypeKind.TYPEVAR && find(part) == null
                        ? WildcardTypeName.subtypeOf(inferable(part))
                        : unknown(part)));
    }

    /** The nearest supertypes whose classes can be named, with any class before the interfaces. */
    public static List<TypeMirror> bounds(SourceFile file, TypeSpeller speller, TypeMirror type) {
        List<TypeMirror> found = new ArrayList<>();
        collectBounds(file, speller, type, found);
        return found;
    }

    private static void collectBounds(SourceFile file, TypeSpeller speller, TypeMirror type, List<TypeMirror> found) {
        TypeMirror erased = file.types().erasure(type);
        if (type.getKind() == TypeKind.TYPEVAR && speller.spell(type) == null) {
            collectBounds(file, speller, ((TypeVariable) type).getUpperBound(), found);
        } else if (type.getKind() == TypeKind.INTERSECTION || speller.spell(erased) == null) {
            file.types().directSupertypes(type).forEach(parent -> collectBounds(file, speller, parent, found));
        } else if (found.stream()
                .noneMatch(other -> file.types().isSubtype(file.types().erasure(other), erased))) {
            found.add(type);
        }
    }

    private static boolean isIntersection(TypeMirror type) {
        return type.getKind() == TypeKind.INTERSECTION;
    }

    private void collectNameless(TypeMirror type, List<TypeMirror> found) {
        if (type.getKind() == TypeKind.NULL || speller.spell(type) != null) {
            return;
        } else if (type instanceof WildcardType wildcard) {
            collectNameless(Objects.requireNonNullElse(wildcard.getExtendsBound(), wildcard.getSuperBound()), found);
        } else if (type.getKind() == TypeKind.ARRAY) {
            collectNameless(((ArrayType) type).getComponentType(), found);
        } else if (Projection.isCapture(type)) {
            TypeMirror bound = file.types().erasure(type);
            if (speller.spell(bound) == null) {
                found.add(bound);
            }
        } else if (type.getKind() == TypeKind.DECLARED
                && speller.name((TypeElement) ((DeclaredType) type).asElement()) != null) {
            ((DeclaredType) type).getTypeArguments().forEach(argument -> collectNameless(argument, found));
        } else {
            found.add(type);
        }
    }

    private TypeName unknown(TypeMirror type) {
        Unknown known = find(type);
        if (known == null) {
            known = new Unknown(type, fresh.apply("Unnamed"));
            unknowns.add(known);
        }
        return TypeVariableName.get(known.name);
    }

    private @Nullable Unknown find(TypeMirror type) {
        return unknowns.stream()
                .filter(unknown -> file.types().isSameType(unknown.type, type))
                .findFirst()
                .orElse(null);
    }
}
