package dev.fermata.rules.support;

import static dev.fermata.Asyncio.sleep;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;

/** A hosted loop that a test drives from outside, and can hold up so that another overtakes it. */
public final class OtherLoop implements AutoCloseable {
    public final ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
    public final Loop loop = Loop.on(host);
    private final CountDownLatch resumed = new CountDownLatch(1);

    /** Returns once the work has run up to its first suspension. */
    public <T> CompletableFuture<T> start(Coroutine<T> work) {
        CompletableFuture<T> future = loop.submit(work);
        flush();
        return future;
    }

    /** Waits until the loop has dealt with all that it was sent before. */
    public void flush() {
        get(loop.submit(sleep(0)));
    }

    /** Keeps the loop from running until {@link #resume}. */
    public void stall() {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        var unused = host.submit(() -> stalled.complete(null) && resumed.await(1, MINUTES));
        get(stalled);
    }

    public void resume() {
        resumed.countDown();
    }

    @Override
    public void close() {
        resume();
        get(loop.shutdown().exceptionally(hostWasLost -> null));
        host.shutdownNow();
    }

    public static <T> T get(Future<T> future) {
        try {
            return future.get(1, MINUTES);
        } catch (ExecutionException failed) {
            throw Scenario.<RuntimeException>unchecked(failed.getCause());
        } catch (InterruptedException | TimeoutException hung) {
            throw new AssertionError("A future never completed", hung);
        }
    }
}
