package dev.fermata.sync;

/** The hold on a lock, or on one unit of a semaphore: {@code try (var held = await(lock.acquire())) {...}}. */
public final class Permit implements AutoCloseable {
    private final Permits source;

    /** Guarded as the rest of its source is: by the loop's thread, or by a monitor. */
    boolean released;

    /** Whether a condition has let go of the lock in its name. */
    boolean lent;

    Permit(Permits source) {
        this.source = source;
    }

    /** Releases it, from any thread. A second call does nothing. */
    @Override
    public void close() {
        source.releaseFromAnyThread(this);
    }
}
