package dev.fermata.processor.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.MappedText;
import dev.fermata.processor.source.CompilerFacts;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;

/** What the processor needs from javac beyond its public API. */
public interface Compiler extends CompilerFacts {
    /** Gains access to the javac that owns the environment. */
    static Compiler of(ProcessingEnvironment environment) throws ReflectiveOperationException {
        Access.open(JavacTask.class.getModule());
        return new Javac(environment);
    }

    /** Gains access to the task's javac, and gives the environment that it hands to processors. */
    static ProcessingEnvironment environmentOf(JavacTask task) throws ReflectiveOperationException {
        Access.open(JavacTask.class.getModule());
        return Javac.environmentOf(task);
    }

    /**
     * New text for a method's body, a field's value or an initialiser block.
     *
     * @param added members to declare beside a method: its step and the class for its state, or none
     * @param kept statements of a method that stay, in their place, though the text doesn't have them
     * @param debugNames the names that a debugger should show for some of its variables
     */
    record Replacement(
            TreePath member,
            MappedText code,
            MappedText added,
            List<? extends Tree> kept,
            Map<String, String> debugNames) {}

    /** An error of javac's in generated code, at the user's line that the code stands for. */
    record Problem(CompilationUnitTree unit, int line, boolean isTooLarge, String message) {}

    /** The errors of a swap, and the members that it has added for each of the user's. */
    record Swapped(List<Problem> problems, Map<Tree, List<? extends Tree>> added) {}

    /** Takes on this compilation and this {@code -A} option. False if Fermata has done so already. */
    boolean claim(String option);

    int errorCount();

    /** Whether javac has come across this class so far. Asking doesn't load it. */
    boolean hasMet(String className);

    /** Closes the jars that {@link #readResources} has opened. */
    void closeResources();

    /** The encoding of the source files. */
    Charset encoding();

    /** Reports an error at an offset in the file. */
    void error(CompilationUnitTree unit, int position, String message);

    /** Lets code in the class use these names for inaccessible classes, until the given action is run. */
    Runnable declareAliases(TreePath topLevelClass, Map<String, TypeElement> aliases);

    /** Compiles the replacements in place of what the members of one top-level class had. */
    Swapped swap(TreePath topLevelClass, List<Replacement> replacements, Collection<TypeElement> imports);

    /** To be called before javac writes the class file of any class. */
    void beforeWriting(TypeElement type);

    /** Diverts errors in the file's generated code, which javac can't place, until the given action is run. */
    Runnable divertErrors(CompilationUnitTree unit, Consumer<Problem> receiver);
}
