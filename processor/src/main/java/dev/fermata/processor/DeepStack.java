package dev.fermata.processor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Each {@code else if} that awaits nests deeper than it did, which could overflow the stack that javac runs on. */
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
