package dev.fermata.processor.ir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import java.util.List;

/**
 * What every pass may need to know about the body that it works on.
 *
 * @param variable the name of the step's parameter
 * @param wrappers what makes the method's return type of the machine, innermost first
 * @param awaitsCoroutines whether an operand may be the call of another async method
 * @param jumpsFromFinally whether a {@code finally} block can replace one pending jump with another
 * @param suppressedWarnings what the user suppressed on the method, and on variables whose parts may now stand elsewhere
 */
public record Outline(
        Names names,
        String variable,
        Form form,
        List<Wrapper> wrappers,
        Origin origin,
        boolean awaitsCoroutines,
        boolean jumpsFromFinally,
        List<String> suppressedWarnings,
        Types types) {
    /**
     * Where the body stands in the user's source.
     *
     * @param lines the line of the declaration, then that of each await
     * @param idleLine a line with none of the user's code, or {@link Marks#NO_LINE}
     */
    public record Origin(String method, String file, List<Integer> lines, int idleLine) {}

    /**
     * Types that generated code names, spelled for this place in the file.
     *
     * @param infersResult whether javac has to infer the result's type, because it can't be written
     * @param passesResult whether the class takes the result's type as an argument, since its header can't name it
     * @param parent the class that the machine extends
     */
    public record Types(
            VarType result, boolean infersResult, boolean passesResult, ClassName parent, Library library) {}

    /**
     * A static method that takes the machine.
     *
     * @param isCold whether it takes a function that makes a new machine at each call
     * @param isVoid whether it returns nothing, as the user's method then does
     */
    public record Wrapper(ClassName owner, String method, boolean isCold, boolean isVoid) {}

    /** Spells a class of the JDK or the runtime, which the user's own may hide. */
    public interface Library {
        /** The name to use for the class. */
        ClassName name(String qualifiedName);

        /** The same, for a class of the JDK. */
        default TypeName name(Class<?> type) {
            return name(type.getName());
        }
    }

    public int declarationLine() {
        return origin.lines().get(0);
    }

    public boolean infersResult() {
        return types.infersResult();
    }

    /** Tests that the step is running, or that it resumes at this point or an earlier one. */
    public Code reaches(int resumePoint) {
        return resumePoint == 0 ? call(MachineMethod.IS_RUNNING) : call(MachineMethod.REACHES, resumePoint);
    }

    /** A call of one of the machine's methods. */
    public Code call(MachineMethod method, Object... arguments) {
        return Code.of(variable, ".", method, "(", Code.of(arguments), ")");
    }
}
