package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Inbox;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A daemon loop that the whole JVM shares. It starts at its first use. */
public final class SharedLoop {
    /** For the futures of async methods that are called where there is no loop. */
    static final SharedLoop OF_FUTURES = new SharedLoop("fermata-shared-loop");

    private final String name;
    private volatile @Nullable LoopHost current;

    SharedLoop(String name) {
        this.name = name;
    }

    /** A task can shut the loop down, and the next call then starts another. */
    LoopHost host() {
        LoopHost host = current;
        return host != null && host.scheduler.inbox().accepts(Inbox.TASK) ? host : replace(host);
    }

    private synchronized LoopHost replace(@Nullable LoopHost old) {
        if (current == old) {
            current = LoopHost.onDaemonThread(name, TimeUnit.SECONDS.toNanos(ThreadPool.IDLE_SECONDS))
                    .lentToFrameworks();
        }
        return requireNonNull(current);
    }
}
