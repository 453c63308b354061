package dev.fermata.processor.translate;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.types.Projection;
import dev.fermata.processor.types.TypeSpeller;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Chooses how generated code declares a value of a given type. */
final class Spelling {
    private final BodyFacts facts;
    private final SourceFile file;

    Spelling(BodyFacts facts) {
        this.facts = facts;
        this.file = facts.file;
    }

    /** This very type, or null if it can't be written at the position. */
    @Nullable
    VarType exact(TypeMirror type, int position) {
        TypeSpeller speller = facts.member.spellerAt(position);
        TypeName name = speller.spell(type);
        if (name == null) {
            return null;
        }
        TypeName field =
                facts.member.spellerAt(file.start(facts.body.replaced())).spell(type);
        List<Local> classes = speller.localClasses().stream()
                .map(facts.member.locals::get)
                .filter(Objects::nonNull)
                .toList();
        return new VarType(name, field == null ? name(Object.class.getName(), position) : field, classes);
    }

    /** A type as good as the one {@code var} would give, or {@code var} itself. */
    VarType of(TypeMirror type, int position) {
        Projection projection = projectionAt(position);
        TypeMirror projected = projection.upward(type);
        VarType written = projection.wasLossy() ? null : exact(projected, position);
        return written != null ? written : new VarType(null, name(Object.class.getName(), position), List.of());
    }

    /** The nearest supertype that can be written. */
    VarType nearest(TypeMirror type, int position) {
        return Objects.requireNonNull(exact(projectionAt(position).upward(type), position));
    }

    Projection projectionAt(int position) {
        return new Projection(file, facts.member.spellerAt(position));
    }

    ClassName name(String qualifiedName, int position) {
        TypeElement type = file.elements().getTypeElement(qualifiedName);
        ClassName name = type == null ? null : facts.member.spellerAt(position).name(type);
        return name == null ? ClassName.bestGuess(qualifiedName) : name;
    }

    /** A null that gives {@code var} this unwritable type, if there is a way to make one from the tree's parts. */
    @Nullable
    Code nullOf(TypeMirror unwritable, Tree where) {
        TypeMirror type = Projection.commonType(unwritable);
        int position = file.start(where);
        List<Code> witnesses = new ArrayList<>();
        Syntax.walk(where, tree -> {
            if (tree instanceof IdentifierTree name
                    && file.element(tree) instanceof VariableElement variable
                    && !facts.variables.isDeclaredIn(variable, position, file.end(where))
                    && file.types().isSameType(variable.asType(), type)) {
                Local local = facts.member.locals.get(variable);
                witnesses.add(Code.of("(false ? ", local == null ? name.getName() : new Part.Name(local), " : null)"));
            }
            return witnesses.isEmpty();
        });
        if (!witnesses.isEmpty()) {
            return witnesses.get(0);
        }
        Code bounds = type.getKind() == TypeKind.INTERSECTION ? bounds(type, position) : null;
        return bounds == null ? null : Code.of("(", bounds, ") null");
    }

    /**
     * The value, fit to be kept in a variable of this type. The JVM refuses a cast to a class that isn't accessible, so
     * a value of one is kept as all its supertypes that are.
     */
    Code restorable(TypeMirror type, Code value, int position) {
        Code bounds = isAccessible(file.types().erasure(type)) ? null : bounds(type, position);
        return bounds == null ? value : Code.of("(", bounds, ") (", value, ")");
    }

    private boolean isAccessible(TypeMirror erased) {
        return !(file.types().asElement(erased) instanceof TypeElement type) || facts.member.isAccessible(type);
    }

    /** The nearest supertypes that can be written, joined by {@code &}. */
    private @Nullable Code bounds(TypeMirror type, int position) {
        List<TypeMirror> found = new ArrayList<>();
        collectBounds(type, position, found);
        return found.stream()
                .map(bound -> nearest(bound, position).code())
                .reduce((first, second) -> Code.of(first, " & ", second))
                .orElse(null);
    }

    private void collectBounds(TypeMirror type, int position, List<TypeMirror> found) {
        Types types = file.types();
        TypeMirror erased = types.erasure(type);
        if (type.getKind() == TypeKind.INTERSECTION || exact(erased, position) == null) {
            types.directSupertypes(type).forEach(parent -> collectBounds(parent, position, found));
        } else if (found.stream().noneMatch(other -> types.isSubtype(types.erasure(other), erased))) {
            found.add(type);
        }
    }
}
