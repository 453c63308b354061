package dev.fermata.internal.inspect;

import org.jspecify.annotations.Nullable;

/** Knows the calls of generated code in a stack trace by their names. */
public final class GeneratedCalls {
    /** The class that generated code extends. It lies above this package. */
    public static final String MACHINE = "dev.fermata.internal.machine.StateMachine";

    private static final String LAMBDA = "lambda$";
    private static final String STEP = "Step";

    private GeneratedCalls() {}

    /** Whether it is one of the calls between a step and the step that it awaits. Those have no lines. */
    static boolean isScaffolding(StackTraceElement call) {
        return call.getLineNumber() < 0
                && (call.getMethodName().equals("run") || call.getMethodName().equals("start"))
                && call.getClassName().contains("$")
                && withoutNumber(call.getClassName()).endsWith("State");
    }

    /** Gives {@code grab} for the step {@code grabStep} or {@code lambda$grab$0}, and null for a call that is no step. */
    static @Nullable String methodOfStep(StackTraceElement call, StackTraceElement caller) {
        String name = call.getMethodName();
        if (isScaffolding(caller) && caller.getMethodName().equals("run")) {
            return withoutSuffix(name);
        } else if (!caller.getClassName().equals(MACHINE) || !name.startsWith(LAMBDA)) {
            return null;
        }
        int end = name.lastIndexOf('$');
        return end > LAMBDA.length() ? name.substring(LAMBDA.length(), end) : name;
    }

    private static String withoutSuffix(String method) {
        String name = withoutNumber(method);
        return name.endsWith(STEP)
                ? name.substring(name.startsWith("$set") ? 1 : 0, name.length() - STEP.length())
                : method;
    }

    private static String withoutNumber(String name) {
        int end = name.length();
        while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
            end--;
        }
        return name.substring(0, end);
    }
}
