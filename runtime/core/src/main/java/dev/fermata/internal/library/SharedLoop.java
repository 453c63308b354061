package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.TaskTree;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A daemon loop that the whole JVM shares. It starts at its first use. */
public final class SharedLoop {
    private static final SharedLoop OF_FUTURES = new SharedLoop("fermata-shared-loop");

    private final String name;
    private volatile @Nullable LoopHost current;

    SharedLoop(String name) {
        this.name = name;
    }

    /** Starts an async method that returns a future: on the caller's loop, or else on the one that all of them share. */
    public static <T extends @Nullable Object> CompletableFuture<T> start(Coroutine<T> coroutine) {
        Fibers.claim(coroutine, 1);
        Placement placement = Placement.of(null, false, OF_FUTURES::host);
        CompletableFuture<T> future = Submission.start(placement, coroutine, true);
        while (future == null) {
            placement = new Placement(OF_FUTURES.host(), new TaskTree(), placement.locals(), null);
            future = Submission.start(placement, coroutine, false);
        }
        return future;
    }

    /** A task can shut the loop down, and the next call then starts another. */
    LoopHost host() {
        LoopHost host = current;
        return host != null && host.scheduler.inbox.accepts(Inbox.TASK) ? host : replace(host);
    }

    private synchronized LoopHost replace(@Nullable LoopHost old) {
        if (current == old) {
            current = LoopHost.onDaemonThread(name, TimeUnit.SECONDS.toNanos(ThreadPool.IDLE_SECONDS))
                    .lentToFrameworks();
        }
        return requireNonNull(current);
    }
}
