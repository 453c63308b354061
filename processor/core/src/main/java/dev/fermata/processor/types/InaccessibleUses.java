package dev.fermata.processor.types;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * The inaccessible classes that some code passes on as such, to a parameter or a field. A value of any other can be
 * kept as its accessible supertypes.
 */
public final class InaccessibleUses {
    private final SourceFile file;
    private final Set<TypeElement> classes = new HashSet<>();

    public InaccessibleUses(SourceFile file, TypeScope scope, Tree code) {
        this.file = file;
        Syntax.walk(code, tree -> {
            targets(tree)
                    .flatMap(InaccessibleUses::classesIn)
                    .filter(type -> !scope.isAccessible(type))
                    .forEach(classes::add);
            return true;
        });
    }

    private Stream<? extends TypeMirror> targets(Tree tree) {
        if (tree instanceof AssignmentTree assignment) {
            Tree variable = Syntax.skipParentheses(assignment.getVariable());
            return variable instanceof MemberSelectTree || variable instanceof ArrayAccessTree
                    ? Stream.of(file.type(variable))
                    : Stream.empty();
        }
        boolean calls = switch (tree.getKind()) {
            case METHOD_INVOCATION, NEW_CLASS, MEMBER_REFERENCE -> true;
            default -> false;
        };
        if (!calls || !(file.element(tree) instanceof ExecutableElement method)) {
            return Stream.empty();
        }
        // What a generic method inferred from its arguments, it can infer anew.
        TypeMirror signature = tree instanceof MethodInvocationTree call
                        && method.getTypeParameters().isEmpty()
                ? file.type(call.getMethodSelect())
                : method.asType();
        return signature instanceof ExecutableType type ? type.getParameterTypes().stream() : Stream.empty();
    }

    /** Whether a value of this type may be passed on as one of the classes, or as an array of one. */
    public boolean coverValue(TypeMirror type) {
        TypeMirror erased = classes.isEmpty() ? type : file.types().erasure(type);
        if (erased.getKind() == TypeKind.ARRAY) {
            return coverValue(((ArrayType) erased).getComponentType());
        }
        return classes.stream()
                .anyMatch(wanted -> file.types().isSubtype(erased, file.types().erasure(wanted.asType())));
    }

    /** Whether the type has such a class anywhere in it. */
    public boolean coverPart(TypeMirror type) {
        return classesIn(type).anyMatch(part -> coverValue(part.asType()));
    }

    private static Stream<TypeElement> classesIn(@Nullable TypeMirror type) {
        if (type instanceof WildcardType wildcard) {
            return Stream.concat(classesIn(wildcard.getExtendsBound()), classesIn(wildcard.getSuperBound()));
        } else if (type instanceof ArrayType array) {
            return classesIn(array.getComponentType());
        } else if (type instanceof DeclaredType declared && type.getKind() == TypeKind.DECLARED) {
            return Stream.concat(
                    Stream.of((TypeElement) declared.asElement()),
                    declared.getTypeArguments().stream().flatMap(InaccessibleUses::classesIn));
        }
        return Stream.empty();
    }
}
