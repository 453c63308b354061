package dev.fermata.processor.source;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Before JDK 24, javac writes code that fails verification for a lambda inside one local class that instantiates
 * another, if that one is declared in a lambda and static code, and the lambda doesn't use {@code this}. Rewriting puts
 * the user's classes into a lambda, so generated code has to steer clear.
 */
public final class CaptureBug {
    private CaptureBug() {}

    /** Whether the lambda, constructor reference or async body may meet the bug. */
    public static boolean threatens(SourceFile file, TreePath path) {
        if (Runtime.version().feature() >= 24) {
            return false;
        }
        Element host = host(file, path);
        if (!(host instanceof TypeElement type) || type.getNestingKind() == NestingKind.TOP_LEVEL) {
            return false;
        }
        boolean[] found = {false};
        Syntax.walk(path.getLeaf(), tree -> {
            if ((tree instanceof NewClassTree || tree instanceof MemberReferenceTree)
                    && file.symbol(tree).getKind() == ElementKind.CONSTRUCTOR) {
                found[0] |= isAffected(file, file.symbol(tree).getEnclosingElement(), host);
            }
            return !found[0];
        });
        return found[0];
    }

    private static @Nullable Element host(SourceFile file, TreePath path) {
        for (Tree outer : path) {
            if (outer instanceof ClassTree) {
                return file.element(outer);
            }
        }
        return null;
    }

    private static boolean isAffected(SourceFile file, @Nullable Element made, Element host) {
        if (!(made instanceof TypeElement type) || type.equals(host)) {
            return false;
        }
        boolean inStaticCode = ((DeclaredType) type.asType()).getEnclosingType().getKind() == TypeKind.NONE;
        if (type.getNestingKind() == NestingKind.LOCAL
                && inStaticCode
                && type.getKind() == ElementKind.CLASS
                && !type.getModifiers().contains(Modifier.STATIC)
                && !isInside(type, host)) {
            return true;
        }
        return isAffected(file, file.types().asElement(type.getSuperclass()), host);
    }

    private static boolean isInside(@Nullable Element inner, Element outer) {
        return inner != null && (inner.equals(outer) || isInside(inner.getEnclosingElement(), outer));
    }
}
