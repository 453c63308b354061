package dev.fermata.internal.bridge;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.loop.BodyFamily;
import dev.fermata.internal.primitive.Finished;
import java.util.function.Consumer;

/** One of the many waits on a stream, whose {@link BodyFamily} goes on after it. Each must be awaited at once. */
public final class StreamWait extends ContinuedCallback<Void> {
    private final boolean isForCleanup;

    private StreamWait(BodyFamily family, String subject, boolean isForCleanup) {
        super(Fibers.current(), true, subject, null);
        this.isForCleanup = isForCleanup;
        join(family);
    }

    /** Waits until no cleanup is under way. A cancel interrupts that, and is thrown after it. */
    @SuppressWarnings("NullAway") // Null is the only Void.
    public static Coroutine<Void> forCleanup(BodyFamily family) {
        return family.isClean()
                ? Finished.withValue(null)
                : new StreamWait(family, "the cleanup of a stream", true).start(waiting -> waiting.resume(null));
    }

    /** Waits for a callback, whose {@code onCancel} is to cancel the subscription. */
    public static Coroutine<Void> forItem(BodyFamily family, Consumer<Continuation<Void>> start) {
        return new StreamWait(family, "an item of a stream", false).start(start);
    }

    @Override
    boolean waitsForCleanup() {
        return isForCleanup;
    }

    @Override
    boolean ownsFamily() {
        return false;
    }
}
