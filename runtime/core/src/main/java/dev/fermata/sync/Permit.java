package dev.fermata.sync;

import org.jspecify.annotations.Nullable;

/** The hold on a lock, or on one unit of a semaphore: {@code try (var held = await(lock.acquire())) {...}}. */
public final class Permit implements AutoCloseable {
    private @Nullable Permits source;

    Permit(Permits source) {
        this.source = source;
    }

    /** Releases it. A second call does nothing. */
    @Override
    public void close() {
        Permits held = source;
        if (held != null) {
            held.requireHeadroom();
            source = null;
            held.releaseFromAnyThread();
        }
    }
}
