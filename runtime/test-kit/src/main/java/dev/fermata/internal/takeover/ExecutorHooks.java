package dev.fermata.internal.takeover;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes over the JDK's thread pools, Mutiny's defaults among them, and refuses the executors that it can't. */
final class ExecutorHooks {
    private static final String PACKAGE = "java/util/concurrent/";
    private static final String POOL = PACKAGE + "ThreadPoolExecutor";
    private static final String SCHEDULED = PACKAGE + "ScheduledThreadPoolExecutor";
    private static final String FORK_JOIN = PACKAGE + "ForkJoinPool";
    private static final String PER_TASK = PACKAGE + "ThreadPerTaskExecutor";
    private static final String NETTY = "io/netty/util/concurrent/SingleThreadEventExecutor";

    private ExecutorHooks() {}

    static void addTo(List<EntryHook> hooks) {
        // The last is the default of CompletableFuture on older JDKs, if the machine has few cores.
        for (String owner : List.of(POOL, FORK_JOIN, PER_TASK, PACKAGE + "CompletableFuture$ThreadPerTaskExecutor")) {
            hooks.add(new EntryHook(owner, "execute(Ljava/lang/Runnable;)", ExecutorHooks::execute));
        }
        hooks.add(new EntryHook(SCHEDULED, "schedule(", (takeover, values) -> schedule(takeover, values, null)));
        hooks.add(new EntryHook(
                SCHEDULED,
                "scheduleAtFixedRate(",
                (takeover, values) -> schedule(takeover, values, ForeignJob.Repeat::atRate)));
        hooks.add(new EntryHook(
                SCHEDULED,
                "scheduleWithFixedDelay(",
                (takeover, values) -> schedule(takeover, values, ForeignJob.Repeat::withDelay)));
        hooks.add(new EntryHook(POOL, "shutdownNow(", (takeover, values) -> {
            takeover.work.cancelAllOf(values[0]);
            return null;
        }));
        hooks.add(new EntryHook(POOL, "awaitTermination(", ExecutorHooks::awaitTermination));
        hooks.add(new EntryHook(PER_TASK, "awaitTermination(", ExecutorHooks::awaitTermination));

        hooks.add(refusal("java/util/Timer", "sched(", true));
        hooks.add(refusal(FORK_JOIN, "schedule(", true));
        hooks.add(refusal(FORK_JOIN, "scheduleAtFixedRate(", true));
        hooks.add(refusal(FORK_JOIN, "scheduleWithFixedDelay(", true));
        hooks.add(refusal(FORK_JOIN, "submit(", false));
        hooks.add(refusal(FORK_JOIN, "execute(Ljava/util/concurrent/ForkJoinTask;)", false));
        hooks.add(refusal(PER_TASK, "submit(", false));
        hooks.add(refusal(NETTY, "execute(Ljava/lang/Runnable;)", false));
        hooks.add(refusal(NETTY, "lazyExecute(", false));
        hooks.add(refusal("io/netty/util/HashedWheelTimer", "newTimeout(", true));
    }

    /** What it declines, such as a null or an executor that is shut down, the real method deals with. */
    private static boolean takes(Takeover takeover, Object executor, @Nullable Object job) {
        return job != null
                && takeover.takesWork()
                && !Callers.isMachinery(job)
                && !(executor instanceof ExecutorService service && service.isShutdown())
                && !(executor instanceof ThreadPoolExecutor pool && Callers.isMachinery(pool.getThreadFactory()))
                && !Callers.isSettingUp();
    }

    private static Source sourceOf(Object executor) {
        if (executor.getClass().getName().startsWith("io.smallrye.mutiny.")) {
            // Its one thread only hands the jobs on to a pool.
            return new Source("mutiny", executor, false);
        } else if (executor instanceof ScheduledThreadPoolExecutor pool) {
            return new Source("executor", executor, pool.getCorePoolSize() <= 1);
        } else if (executor instanceof ThreadPoolExecutor pool) {
            return new Source("executor", executor, pool.getMaximumPoolSize() == 1);
        }
        return new Source("pool", executor, false);
    }

    private static @Nullable Object execute(Takeover takeover, Object[] values) {
        if (!takes(takeover, values[0], values[1])) {
            return null;
        }
        ForeignJob.start(takeover, sourceOf(values[0]), (Runnable) values[1], 0);
        return EntryHook.HANDLED;
    }

    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // Its result only goes back to the caller.
    private static @Nullable Object schedule(
            Takeover takeover, Object[] values, @Nullable Function<Long, ForeignJob.Repeat> repeat) {
        if (!(values[values.length - 1] instanceof TimeUnit unit)
                || (repeat != null && (Long) values[3] <= 0)
                || !takes(takeover, values[0], values[1])) {
            return null;
        }
        Callable<Object> call = repeat == null && values[1] instanceof Callable<?> callable
                ? (Callable<Object>) callable
                : Executors.callable((Runnable) values[1]);
        ForeignJob.Repeat again = repeat == null ? null : repeat.apply(unit.toNanos((Long) values[3]));
        return new ScheduledJob(takeover, sourceOf(values[0]), call, again).start(unit.toNanos((Long) values[2]));
    }

    /** The real one would return at once, before its jobs have run. */
    private static @Nullable Object awaitTermination(Takeover takeover, Object[] values) {
        if (takeover.scheduler.isOnThisThread() && takeover.work.hasPendingOf(values[0])) {
            throw takeover.fail(StepGuard.blocked());
        }
        return null;
    }

    /** A test can wait for another thread, so it refuses only timers. */
    private static EntryHook refusal(String owner, String method, boolean isTimer) {
        return new EntryHook(owner, method, (takeover, values) -> {
            if ((isTimer || takeover.isSimulation()) && takes(takeover, values[0], values[1])) {
                throw takeover.fail(new IllegalStateException("Virtual time can't control the work that is given to a "
                        + values[0].getClass().getName() + ". Use a task, a ScheduledThreadPoolExecutor or a fake"
                        + (takeover.isSimulation() ? "." : ", or @AsyncTest(realTime = true).")));
            }
            return null;
        });
    }
}
