package dev.fermata.trees;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** The thread on which callbacks come. The loop's thread waits for the other, so that a run can be replayed. */
enum Caller {
    LOOP_THREAD,
    OTHER_THREAD;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Caller::daemon);

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    }

    boolean call(BooleanSupplier callback) {
        return this == LOOP_THREAD
                ? callback.getAsBoolean()
                : CompletableFuture.supplyAsync(callback::getAsBoolean, THREADS).join();
    }
}
