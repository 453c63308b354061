package dev.fermata.internal.machine;

import static dev.fermata.Asyncio.await;

import dev.fermata.AsyncCloseable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The wait for a value that becomes the resource of a {@code try}. */
public final class ResourceWait {
    private ResourceWait() {}

    /** Closes a value that comes after a cancel. */
    @Async
    @SuppressWarnings("swallowed-cancellation") // The first cancel is thrown.
    public static <T extends @Nullable Object> Coroutine<T> from(Operation<T> source) {
        List<AsyncCloseable> overtaken = new ArrayList<>(0);
        AtomicBoolean left = new AtomicBoolean();
        try {
            source.discardWith(value -> {
                if (!(value instanceof AsyncCloseable closeable)) {
                    close(value);
                } else if (left.get()) {
                    Tasks.start(Tasks.running("closeAsync"), closeable.closeAsync(null));
                } else {
                    overtaken.add(closeable);
                }
            });
            return source;
        } catch (CancelledError cancel) {
            left.set(true);
            for (AsyncCloseable closeable : overtaken) {
                try {
                    await(closeable.closeAsync(cancel));
                } catch (Throwable failure) {
                    Failures.keeping(cancel, failure);
                }
            }
            throw cancel;
        }
    }

    private static void close(@Nullable Object resource) {
        try {
            if (resource != null) {
                ((AutoCloseable) resource).close();
            }
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
    }
}
