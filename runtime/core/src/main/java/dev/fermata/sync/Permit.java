package dev.fermata.sync;

/** The hold on a lock, or on one unit of a semaphore: {@code try (var held = await(lock.acquire())) {...}}. */
public final class Permit implements AutoCloseable {
    private final Permits source;

    /** Set on the loop's thread. */
    boolean released;

    Permit(Permits source) {
        this.source = source;
    }

    /** Releases it. A second call does nothing. */
    @Override
    public void close() {
        source.releaseFromAnyThread(this);
    }
}
