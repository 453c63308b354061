package dev.fermata.processor.ir;

import java.util.Locale;
import java.util.regex.Pattern;

/** The methods of the runtime's {@code StateMachine} that a step calls. */
public enum MachineMethod {
    AWAITED,
    BEGIN_CLEANUP,
    BOUND,
    CAST,
    CLOSE,
    CLOSE_ASYNC,
    CLOSE_FAILED,
    CLOSE_TIMEOUT,
    CONTINUE_WITH,
    EMIT,
    EMIT_ALL,
    END_CLEANUP,
    FINALLY_FAILED,
    IS_RESUMING,
    IS_RUNNING,
    NEXT,
    NON_NULL,
    OWNED,
    PASS_ON,
    REACHES,
    RESOURCE,
    RESTORED,
    RETHROW,
    STAGE,
    START,
    STOP,
    SUSPENDED,
    SUSPENDS_AT,
    TYPED,
    UNREACHABLE;

    /** The version of the protocol that they are part of. The runtime's {@code StateMachine.FORMAT} must be the same. */
    public static final int FORMAT = 2;

    private final String javaName = Pattern.compile("_(.)")
            .matcher(name().toLowerCase(Locale.ROOT))
            .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));

    /** Its name in Java. */
    @Override
    public String toString() {
        return javaName;
    }
}
