package dev.fermata.processor.source;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import org.jspecify.annotations.Nullable;

/** What javac has worked out but its public API doesn't tell. */
public interface CompilerFacts {
    /** The value of a constant expression, with 1 and 0 for true and false; null for any other tree. */
    @Nullable
    Object constantValue(Tree tree);

    /** The types that a simple name means outside all classes of the file. */
    Set<Element> typesNamed(CompilationUnitTree unit, String simpleName);

    /** The module of the file, which may be the unnamed one. */
    ModuleElement moduleOf(CompilationUnitTree unit);

    /** The lines of the resources with this name, for the module and each one that it reads. */
    Map<ModuleElement, List<String>> readResources(ModuleElement reader, String name);

    /** Whether the language level has {@code MatchException}. */
    boolean hasMatchException();
}
