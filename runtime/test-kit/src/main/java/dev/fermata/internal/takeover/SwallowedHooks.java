package dev.fermata.internal.takeover;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fails a run for what operators or a log would swallow, so that it doesn't pass for code which never ran as written. */
final class SwallowedHooks {
    private SwallowedHooks() {}

    static void addTo(List<EntryHook> hooks) {
        EntryHook.Handler blocks = (takeover, values) -> {
            refuseToBlock(takeover);
            return null;
        };
        hooks.add(new EntryHook("java/util/concurrent/TimeUnit", "sleep(", blocks));
        hooks.add(new EntryHook("reactor/core/publisher/BlockingSingleSubscriber", "blockingGet(", blocks));
        hooks.add(new EntryHook("reactor/core/publisher/BlockingOptionalMonoSubscriber", "blockingGet(", blocks));
        hooks.add(new EntryHook("io/smallrye/mutiny/groups/UniAwait", "atMost(", blocks));
        hooks.add(new EntryHook("reactor/core/publisher/Operators", "onErrorDropped(", SwallowedHooks::dropped));
        hooks.add(new EntryHook(
                "io/smallrye/mutiny/infrastructure/Infrastructure",
                "handleDroppedException(",
                SwallowedHooks::dropped));
    }

    /** A pool's thread may block while time passes and timeouts fire. The loop, which stands in for it, can't. */
    static void refuseToBlock(Takeover takeover) {
        if (takeover.scheduler.isOnThisThread() && takeover.work.isInJob) {
            throw takeover.fail(
                    new IllegalStateException("An executor's job blocks or sleeps. In virtual time it runs on the"
                            + " loop, so no timeout could fire meanwhile. Have the fake use Mono.delay, a delayed executor or an"
                            + " await, or use @AsyncTest(realTime = true)."));
        }
    }

    /** An exception that comes after a cancel is dropped too, and is no bug. One that has no handler at all is. */
    private static @Nullable Object dropped(Takeover takeover, Object[] values) {
        if (takeover.isSimulation() && values[1] instanceof Throwable failure) {
            boolean hadNoHandler = failure.getClass().getSimpleName().equals("ErrorCallbackNotImplemented");
            if (hadNoHandler || failure instanceof AssertionError) {
                takeover.fail(hadNoHandler && failure.getCause() != null ? failure.getCause() : failure);
            }
        }
        return null;
    }
}
