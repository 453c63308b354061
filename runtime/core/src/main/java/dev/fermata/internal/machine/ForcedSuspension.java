package dev.fermata.internal.machine;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import org.jspecify.annotations.Nullable;

/** Makes its caller suspend, and then awaits in its place. The task goes on at once, so nothing else changes. */
final class ForcedSuspension extends Coroutine<@Nullable Object> {
    private final Awaitable<?> target;

    private ForcedSuspension(Awaitable<?> target) {
        this.target = target;
    }

    static Awaitable<?> to(Awaitable<?> target) {
        return new ForcedSuspension(target);
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (state == 0 && mustSuspendFor(target, depth)) {
            state = 1;
            return null;
        }
        return takeOutcome();
    }
}
