package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Ties something that tasks share, such as a lock, to the first loop that uses it. */
public final class LoopAffinity {
    private final String advice;
    private volatile @Nullable Scheduler scheduler;

    public LoopAffinity() {
        this("");
    }

    /** The advice is a sentence on what to use in its place with several loops. */
    public LoopAffinity(String advice) {
        this.advice = advice;
    }

    /** Null until a loop has used it. */
    public @Nullable Scheduler scheduler() {
        return scheduler;
    }

    /** Refuses any other loop, and any other thread while the owner runs. */
    public void check() {
        Scheduler owner = scheduler;
        if (owner == null || !owner.isOnThisThread()) {
            adoptOrRefuse();
        }
    }

    private synchronized void adoptOrRefuse() {
        Scheduler owner = scheduler;
        if (owner == null) {
            scheduler = Scheduler.running();
            return;
        }
        try {
            owner.checkThread();
        } catch (IllegalStateException refusal) {
            throw new IllegalStateException(withAdvice(refusal.getMessage()));
        }
        if (Scheduler.running() != null) {
            throw new IllegalStateException(
                    withAdvice("This belongs to a loop that has ended. Make a new one for each loop."));
        }
    }

    private String withAdvice(@Nullable String problem) {
        return (problem + " " + advice).strip();
    }
}
