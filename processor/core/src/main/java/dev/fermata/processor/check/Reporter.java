package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import java.util.Arrays;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Puts errors and warnings on the user's lines. */
final class Reporter {
    private final SourceFile file;

    Reporter(SourceFile file) {
        this.file = file;
    }

    void error(Tree tree, String message) {
        file.trees().printMessage(Diagnostic.Kind.ERROR, message, tree, file.unit());
    }

    /** Warns, unless the key is suppressed there. */
    void warn(TreePath path, String key, String message) {
        if (!isSuppressed(path, key)) {
            String full = "[" + key + "] " + message + " If you mean it, add @SuppressWarnings(\"" + key + "\").";
            file.trees().printMessage(Diagnostic.Kind.WARNING, full, path.getLeaf(), file.unit());
        }
    }

    /** Whether a declaration around the tree, or its catch parameter, has {@code @SuppressWarnings} with the key. */
    boolean isSuppressed(TreePath path, String key) {
        for (Tree outer : path) {
            Tree declaration =
                    outer instanceof CatchTree handler && outer.equals(path.getLeaf()) ? handler.getParameter() : outer;
            if (isDeclaration(declaration) && suppresses(file.element(declaration), key)) {
                return true;
            }
        }
        return false;
    }

    static boolean suppresses(@Nullable Element declared, String key) {
        SuppressWarnings suppressed = declared == null ? null : declared.getAnnotation(SuppressWarnings.class);
        return suppressed != null && Arrays.asList(suppressed.value()).contains(key);
    }

    private static boolean isDeclaration(Tree tree) {
        return switch (tree.getKind()) {
            case VARIABLE, METHOD, CLASS, INTERFACE, ENUM, RECORD, ANNOTATION_TYPE -> true;
            default -> false;
        };
    }
}
