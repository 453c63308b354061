package dev.fermata.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Inbox;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A daemon loop that the whole JVM shares. It starts at its first use. */
public final class SharedLoop {
    /** For the futures of async methods that are called where there is no loop. */
    public static final SharedLoop OF_FUTURES = new SharedLoop("fermata-shared-loop");

    private final String name;
    private volatile @Nullable LoopCore current;

    SharedLoop(String name) {
        this.name = name;
    }

    /** A task can shut the loop down, and the next call then starts another. */
    public LoopCore core() {
        LoopCore core = current;
        return core != null && core.scheduler.inbox().accepts(Inbox.TASK) ? core : replace(core);
    }

    private synchronized LoopCore replace(@Nullable LoopCore old) {
        if (current == old) {
            current = LoopCore.onDaemonThread(name, TimeUnit.SECONDS.toNanos(ThreadPool.IDLE_SECONDS))
                    .lentToFrameworks();
        }
        return requireNonNull(current);
    }
}
