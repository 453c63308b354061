package dev.fermata;

import org.jspecify.annotations.Nullable;

/** Thrown when a deadline has cancelled some work and it has cleaned up. The stack trace shows where it was waiting. */
public class TimeoutError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public TimeoutError() {}

    /** Makes one with a message. */
    public TimeoutError(@Nullable String message) {
        super(message);
    }
}
