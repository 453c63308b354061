package dev.fermata.processor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Rewriting takes more stack per level of nesting than javac does, so a long expression could overflow javac's. */
final class DeepStack {
    /** Only reserved; the system supplies what is used. */
    private static final long SIZE = 256L << 20;

    private DeepStack() {}

    /** Runs the action on a thread with a large stack, while this one waits. */
    static void run(Runnable action) {
        try {
            CompletableFuture.runAsync(action, task -> new Thread(null, task, "fermata", SIZE).start())
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e;
        }
    }
}
