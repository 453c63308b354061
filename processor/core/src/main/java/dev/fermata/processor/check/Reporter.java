package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import java.util.Arrays;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/** Puts errors and warnings on the user's lines. */
final class Reporter {
    private final SourceFile file;

    Reporter(SourceFile file) {
        this.file = file;
    }

    void error(Tree tree, String message) {
        file.trees().printMessage(Diagnostic.Kind.ERROR, message, tree, file.unit());
    }

    /** Warns, unless a declaration around the tree, or its catch parameter, has {@code @SuppressWarnings} with the key. */
    void warn(TreePath path, String key, String message) {
        for (Tree outer : path) {
            Tree declaration =
                    outer instanceof CatchTree handler && outer.equals(path.getLeaf()) ? handler.getParameter() : outer;
            Element declared = isDeclaration(declaration) ? file.element(declaration) : null;
            SuppressWarnings suppressed = declared == null ? null : declared.getAnnotation(SuppressWarnings.class);
            if (suppressed != null && Arrays.asList(suppressed.value()).contains(key)) {
                return;
            }
        }
        String full = "[" + key + "] " + message + " If you mean it, add @SuppressWarnings(\"" + key + "\").";
        file.trees().printMessage(Diagnostic.Kind.WARNING, full, path.getLeaf(), file.unit());
    }

    private static boolean isDeclaration(Tree tree) {
        return switch (tree.getKind()) {
            case VARIABLE, METHOD, CLASS, INTERFACE, ENUM, RECORD, ANNOTATION_TYPE -> true;
            default -> false;
        };
    }
}
