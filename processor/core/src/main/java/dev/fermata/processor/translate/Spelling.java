package dev.fermata.processor.translate;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import dev.fermata.processor.types.Projection;
import dev.fermata.processor.types.TypeSpeller;
import dev.fermata.processor.types.Witness;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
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
        return exact(type, position, false);
    }

    private @Nullable VarType exact(TypeMirror type, int position, boolean usesAliases) {
        TypeSpeller speller = facts.member.spellerAt(position, usesAliases);
        TypeName name = speller.spell(type);
        if (name == null) {
            return null;
        }
        TypeName field = facts.member
                .spellerAt(file.start(facts.body.replaced()), usesAliases)
                .spell(type);
        return new VarType(name, field == null ? name(Object.class.getName(), position) : field, localClasses(speller));
    }

    private List<Local> localClasses(TypeSpeller speller) {
        return speller.localClasses().stream()
                .map(facts.member.locals::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /** A type as good as the one {@code var} would give, or {@code var} itself. */
    VarType of(TypeMirror type, int position) {
        return of(type, position, !isAccessible(type) && facts.member.demands.coverValue(type));
    }

    /** As {@link #of}, for a value that has to be cast to the type, which rules out an alias. */
    VarType ofCast(TypeMirror type, int position) {
        return of(type, position, false);
    }

    private VarType of(TypeMirror type, int position, boolean usesAliases) {
        Projection projection = new Projection(file, facts.member.spellerAt(position, usesAliases));
        TypeMirror projected = projection.upward(type);
        VarType written = projection.wasLossy() ? null : exact(projected, position, usesAliases);
        return written != null ? written : new VarType(null, name(Object.class.getName(), position), List.of());
    }

    /** How to declare a variable before it has a value; for {@code var}, the null that gives it its type. */
    record Blank(VarType type, @Nullable Code value) {}

    /** For a variable that is assigned inside the tree. */
    Blank blank(TypeMirror type, Tree where) {
        int position = file.start(where);
        VarType declared = of(type, position, facts.member.demands.coverPart(type));
        Code value = declared.isWritable() ? null : nullOf(Projection.commonType(type), where);
        return new Blank(declared.isWritable() || value != null ? declared : nearest(type, position), value);
    }

    /** Whether the expression owes its place a type that can't be written, and that {@code var} wouldn't give it. */
    boolean needsWitness(ExpressionTree tree) {
        return Typing.isPoly(file, tree)
                && Witness.hasJoinedArgument(file, spellerAt(file.start(tree)), file.type(tree));
    }

    /** Whether an {@code extends} clause at the position would take the type's text for another type. */
    boolean isMisreadInHeader(TypeMirror type, int position) {
        TypeSpeller speller = spellerAt(position);
        return speller.spell(type) != null && speller.namesHider();
    }

    private TypeSpeller spellerAt(int position) {
        return facts.member.spellerAt(position, false);
    }

    /** The nearest supertype that can be written. */
    VarType nearest(TypeMirror type, int position) {
        return Objects.requireNonNull(exact(projectionAt(position).upward(type), position));
    }

    Projection projectionAt(int position) {
        return new Projection(file, spellerAt(position));
    }

    ClassName name(String qualifiedName, int position) {
        TypeElement type = file.elements().getTypeElement(qualifiedName);
        ClassName name = type == null ? null : spellerAt(position).name(type);
        return name == null ? ClassName.bestGuess(qualifiedName) : name;
    }

    /** The class of a static method. */
    ClassName ownerOf(Element method, int position) {
        TypeElement owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
        ClassName name = spellerAt(position).name(owner);
        if (name == null) {
            throw new Refusal(
                    file.line(position),
                    "Generated code has to call " + owner + "." + method.getSimpleName() + ", and can't name that class"
                            + " here. Make it public, export its package, or rename what hides it.");
        }
        return name;
    }

    /** A null of a type that can't be written, or none if a written supertype is as good as it gets. */
    @Nullable
    Code nullOf(TypeMirror type, Tree where) {
        int position = file.start(where);
        Map<Element, Code> variables = variablesAround(where);
        for (Map.Entry<Element, Code> variable : variables.entrySet()) {
            if (file.types().isSameType(variable.getKey().asType(), type)) {
                return Code.of("(false ? ", variable.getValue(), " : null)");
            }
        }
        if (type.getKind() == TypeKind.INTERSECTION || !isAccessible(type)) {
            return Code.of("(", bounds(type, position), ") null");
        }
        TypeSpeller speller = spellerAt(position);
        Witness witness = new Witness(file, speller, facts.member.names::fresh, type);
        Code arguments = Code.of();
        for (Map.Entry<Element, Code> variable : variables.entrySet()) {
            if (witness.takes(variable.getKey().asType())) {
                arguments = Code.of(arguments, arguments.parts().isEmpty() ? "" : ", ", variable.getValue());
            }
        }
        String method = witness.method();
        if (method == null) {
            return null;
        }
        ClassName object = name(Object.class.getName(), position);
        return Code.of("(false ? new ", object, "() { ", method, " }.type(", arguments, ") : null)")
                .then(localClasses(speller).stream().map(Part.Effect::mention).toList());
    }

    /** The variables that the tree names and doesn't declare. */
    private Map<Element, Code> variablesAround(Tree where) {
        Map<Element, Code> found = new LinkedHashMap<>();
        Syntax.walk(where, tree -> {
            if (tree instanceof IdentifierTree name
                    && Typing.isValue(file, tree)
                    && !facts.variables.isDeclaredIn(file.symbol(tree), file.start(where), file.end(where))) {
                Local local = facts.member.locals.get(file.symbol(tree));
                found.put(file.symbol(tree), Code.of(local == null ? name.getName() : new Part.Name(local)));
            }
            // In a class, a name may be that of a member.
            return !(tree instanceof ClassTree);
        });
        return found;
    }

    /**
     * The value, fit to be kept in a variable of this type. The JVM refuses a cast to a class that isn't accessible, so
     * a value of one is kept as all its supertypes that are.
     */
    Code restorable(TypeMirror type, Code value, int position) {
        return isAccessible(type) ? value : Code.of("((", bounds(type, position), ") (", value, "))");
    }

    /** Whether a cast to the type's erasure is allowed. */
    boolean isAccessible(TypeMirror type) {
        TypeMirror erased = file.types().erasure(type);
        if (erased.getKind() == TypeKind.ARRAY) {
            return isAccessible(((ArrayType) erased).getComponentType());
        }
        return !(file.types().asElement(erased) instanceof TypeElement named) || facts.member.isAccessible(named);
    }

    /** The nearest supertypes that can be written, joined by {@code &}. */
    private Code bounds(TypeMirror type, int position) {
        if (type.getKind() == TypeKind.ARRAY) {
            return nearest(type, position).code();
        }
        return Witness.bounds(file, spellerAt(position), type).stream()
                .map(bound -> nearest(bound, position).code())
                .reduce((first, second) -> Code.of(first, " & ", second))
                .orElseThrow();
    }
}
