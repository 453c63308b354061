package dev.fermata;

/**
 * Thrown by {@link Loop#run} after Ctrl-C, SIGTERM or {@link Thread#interrupt}, once the tasks have cleaned up. A
 * failure of main's cleanup is suppressed on it.
 */
public class KeyboardInterrupt extends Error {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public KeyboardInterrupt() {}
}
