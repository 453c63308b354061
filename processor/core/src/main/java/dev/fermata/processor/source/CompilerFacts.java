package dev.fermata.processor.source;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.util.Set;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** What javac has worked out but its public API doesn't tell. */
public interface CompilerFacts {
    /** The value of a constant expression, with 1 and 0 for true and false; null for any other tree. */
    @Nullable
    Object constantValue(Tree tree);

    /** The types that a simple name means outside all classes of the file. */
    Set<Element> typesNamed(CompilationUnitTree unit, String simpleName);

    /** Whether the language level has {@code MatchException}. */
    boolean hasMatchException();
}
