package dev.fermata.processor.ir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every pass may need to know about the body that it works on.
 *
 * @param variable the name of the step's parameter
 * @param className the name of the class for the saved variables; null for an async block, whose class has none
 * @param factory the runtime's method that joins that class and the step
 * @param adapter what makes the method's return type of the factory's result; null if that is returned as it is
 * @param method the user's method, for stack traces
 * @param lines the line of the declaration, then that of each await
 * @param jumpsFromFinally whether a {@code finally} block can replace one pending jump with another
 * @param suppressedWarnings what the user suppressed on local variables, whose parts may now stand elsewhere
 */
public record Outline(
        Names names,
        String variable,
        @Nullable String className,
        String factory,
        @Nullable Adapter adapter,
        String method,
        String file,
        List<Integer> lines,
        boolean jumpsFromFinally,
        List<String> suppressedWarnings,
        Types types) {
    /**
     * Types that generated code names, spelled for this place in the file.
     *
     * @param passesResult whether the class takes the result's type as an argument, since its header can't name it
     */
    public record Types(
            VarType result, boolean passesResult, ClassName stateMachine, ClassName step, Library library) {}

    /**
     * A static method that takes the body.
     *
     * @param isCold whether it takes a function that makes a new machine at each call
     * @param isVoid whether it returns nothing, as the user's method then does
     */
    public record Adapter(ClassName owner, String method, boolean isCold, boolean isVoid) {}

    /** Spells a class of {@code java.lang}, which the user's own may hide. */
    public interface Library {
        /** The name to use for the class. */
        TypeName name(Class<?> type);
    }

    /** Scaffolding that belongs to no statement of the user's is put on this line. */
    public int declarationLine() {
        return lines.get(0);
    }

    /** Whether javac has to infer the result's type, because it can't be written. */
    public boolean infersResult() {
        return factory.equals("ofInferred");
    }

    /** The same, for a step with a switch whose cases fall through. */
    public Outline fallingThrough() {
        List<String> keys = Stream.concat(suppressedWarnings.stream(), Stream.of("fallthrough"))
                .distinct()
                .toList();
        return new Outline(
                names, variable, className, factory, adapter, method, file, lines, jumpsFromFinally, keys, types);
    }

    /** Tests that the step is running, or that it resumes at this point or an earlier one. */
    public Code reaches(int resumePoint) {
        return resumePoint == 0 ? call("isRunning") : call("reaches", resumePoint);
    }

    /** A call of one of the machine's methods. */
    public Code call(String name, Object... arguments) {
        return Code.of(variable, ".", name, "(", Code.of(arguments), ")");
    }
}
