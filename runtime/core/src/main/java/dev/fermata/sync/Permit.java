package dev.fermata.sync;

import org.jspecify.annotations.Nullable;

/** The hold on a lock, or on one unit of a semaphore: {@code try (var held = await(lock.acquire())) {...}}. */
public final class Permit implements AutoCloseable {
    private @Nullable AsyncSemaphore source;

    Permit(AsyncSemaphore source) {
        this.source = source;
    }

    /** Releases it. A second call does nothing. */
    @Override
    public void close() {
        AsyncSemaphore held = source;
        if (held != null) {
            source = null;
            held.releaseFromAnyThread();
        }
    }
}
