package dev.fermata.internal.takeover;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the timers of {@code CompletableFuture} on the loop, and refuses to block that for work which it has taken. */
final class FutureHooks {
    private static final String FUTURE = "java/util/concurrent/CompletableFuture";

    private FutureHooks() {}

    @SuppressWarnings("unchecked") // The value is of the future's own type.
    static void addTo(List<EntryHook> hooks) {
        hooks.add(new EntryHook(FUTURE, "orTimeout(", (takeover, values) -> {
            Consumer<CompletableFuture<Object>> end = future -> future.completeExceptionally(new TimeoutException());
            return setTimer(takeover, "orTimeout", (CompletableFuture<Object>) values[0], values[1], values[2], end);
        }));
        hooks.add(new EntryHook(FUTURE, "completeOnTimeout(", (takeover, values) -> {
            Consumer<CompletableFuture<Object>> end = future -> future.complete(values[1]);
            return setTimer(
                    takeover, "completeOnTimeout", (CompletableFuture<Object>) values[0], values[2], values[3], end);
        }));
        hooks.add(new EntryHook(FUTURE + "$DelayedExecutor", "execute(", true, FutureHooks::delay));
        hooks.add(new EntryHook(FUTURE, "waitingGet(", FutureHooks::refuseToBlock));
        hooks.add(new EntryHook(FUTURE, "timedGet(", FutureHooks::refuseToBlock));
        hooks.add(new EntryHook("java/util/concurrent/FutureTask", "awaitDone(", FutureHooks::refuseToBlock));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static @Nullable Object setTimer(
            Takeover takeover,
            String name,
            CompletableFuture<Object> future,
            Object delay,
            Object unit,
            Consumer<CompletableFuture<Object>> end) {
        if (!takeover.takesWork() || !(unit instanceof TimeUnit given) || future.isDone()) {
            return null;
        }
        ForeignJob timer = ForeignJob.start(
                takeover, new Source(name, future, false), () -> end.accept(future), given.toNanos((Long) delay));
        future.whenComplete((value, failure) -> timer.cancel());
        return future;
    }

    /** Its fields are a delay, an executor and, on older JDKs, a unit. */
    private static @Nullable Object delay(Takeover takeover, Object[] values) {
        if (!takeover.takesWork() || !(values[1] instanceof Runnable job)) {
            return null;
        }
        long delay = (Long) requireNonNull(field(values, Long.class));
        TimeUnit unit = (TimeUnit) field(values, TimeUnit.class);
        Executor executor = (Executor) requireNonNull(field(values, Executor.class));
        ForeignJob.start(
                takeover,
                new Source("delayedExecutor", values[0], false),
                () -> executor.execute(job),
                unit == null ? delay : unit.toNanos(delay));
        return EntryHook.HANDLED;
    }

    private static @Nullable Object field(Object[] values, Class<?> type) {
        return Stream.of(values).skip(2).filter(type::isInstance).findFirst().orElse(null);
    }

    private static @Nullable Object refuseToBlock(Takeover takeover, Object[] values) {
        if (takeover.scheduler.isOnThisThread() && takeover.hasWork() && !Callers.isFermata()) {
            throw takeover.fail(StepGuard.blocked());
        }
        return null;
    }
}
