package dev.fermata.processor.check;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.VoidAdapter;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Recognises code that was meant to be async, but has Spring's {@code @Async} for Fermata's. */
final class WrongImport {
    static final String ADVICE = "Import " + Api.ASYNC + ", not " + FrameworkAnnotations.SPRING_ASYNC + ".";

    private WrongImport() {}

    /** It searches the file for the tree, so ask only when there is an error to word. */
    static boolean isAround(SourceFile file, Tree tree) {
        for (Tree outer : file.trees().getPath(file.unit(), tree)) {
            if (outer instanceof MethodTree) {
                Element method = file.symbol(outer);
                return !Api.isAsync(method) && (isMarked(method) || isMarked(method.getEnclosingElement()));
            } else if (outer instanceof ClassTree) {
                break;
            }
        }
        return false;
    }

    static String message(String what) {
        return what + " is only allowed in async code, and the @Async here is Spring's. " + ADVICE;
    }

    private static boolean isMarked(@Nullable Element element) {
        return element != null && VoidAdapter.findMeta(element, FrameworkAnnotations.SPRING_ASYNC) != null;
    }
}
