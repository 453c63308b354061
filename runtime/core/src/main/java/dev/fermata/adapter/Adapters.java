package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.flow.Publication;
import dev.fermata.internal.flow.Subscribed;
import dev.fermata.internal.library.NotRewritten;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** What adapters need besides {@link Launch} and {@link dev.fermata.Asyncio#suspend}. */
public final class Adapters {
    /** How many items {@code iterate} requests ahead, unless it is told otherwise. */
    public static final int DEFAULT_PREFETCH = 32;

    private Adapters() {}

    /**
     * As {@link dev.fermata.Asyncio#publish}, with a way to release an item that is emitted after the subscription has been
     * cancelled. The iterator is asked for inside the subscription's task, so that code may set a {@link dev.fermata.TaskLocal}.
     */
    public static <T> Flow.Publisher<T> publish(Callable<AsyncIterator<T>> items, Consumer<? super T> onDiscard) {
        requireNonNull(items, "items");
        requireNonNull(onDiscard, "onDiscard");
        return subscriber -> Publication.start(items, requireNonNull(subscriber, "subscriber"), onDiscard);
    }

    /**
     * As {@link dev.fermata.Asyncio#iterate(Flow.Publisher, int)}, with a way to release the items that it has been sent and
     * doesn't hand over. It subscribes inside the task that first asks for an item.
     */
    public static <T> AsyncIterator<T> iterate(
            Flow.Publisher<T> publisher, int prefetch, Consumer<? super T> onDiscard) {
        if (prefetch < 1) {
            throw new IllegalArgumentException("The prefetch must be 1 or more, not " + prefetch);
        }
        return new Subscribed<>(
                requireNonNull(publisher, "publisher"), prefetch, requireNonNull(onDiscard, "onDiscard"));
    }

    /** Whether a loop runs on this thread, so that a blocking wait here would hold it up and might never end. */
    public static boolean isLoopThread() {
        return Scheduler.running() != null;
    }

    /** What the body of an {@link dev.fermata.annotations.AwaitAdapter} method throws. It says how to set up the processor. */
    public static IllegalStateException notRewritten() {
        return NotRewritten.call("await");
    }
}
