package dev.fermata;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Thrown at the await where a cancelled coroutine is suspended. It is an {@link Error} so that {@code catch (Exception
 * e)} lets it pass. Code that catches it should clean up and rethrow it.
 */
@SuppressWarnings("this-escape") // Throwable's own fillInStackTrace calls nothing of a subclass.
public class CancelledError extends Error {
    private static final long serialVersionUID = 1L;

    /** False during the superclass's constructor, which would otherwise walk the stack for every cancel. */
    private final boolean constructed;

    private int suppressedTaken;

    /** Makes one with no message. */
    public CancelledError() {
        this(null, true);
    }

    /** Makes one with a message. */
    public CancelledError(@Nullable String message) {
        this(message, true);
    }

    CancelledError(@Nullable String message, boolean walkStack) {
        super(message);
        constructed = true;
        if (walkStack) {
            super.fillInStackTrace();
        }
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The superclass locks when there is work to do.
    public Throwable fillInStackTrace() {
        return constructed ? super.fillInStackTrace() : this;
    }

    /** The suppressed exceptions that no earlier call gave, since one error may end a whole chain of tasks. */
    final List<Throwable> takeSuppressed() {
        Throwable[] all = getSuppressed();
        int from = suppressedTaken;
        suppressedTaken = all.length;
        return from == all.length ? List.of() : Arrays.asList(all).subList(from, all.length);
    }
}
