package dev.fermata.internal.library;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The root of a task that makes its coroutine in its own first step, so that the code which does so has the task's context. */
public final class BodyStart<T extends @Nullable Object> extends Coroutine<T> {
    private @Nullable Callable<? extends Coroutine<T>> body;

    private BodyStart(Callable<? extends Coroutine<T>> body) {
        this.body = body;
        depth = 1;
    }

    /** Returns one that has been claimed. */
    public static <T extends @Nullable Object> Coroutine<T> of(Callable<? extends Coroutine<T>> body) {
        return new BodyStart<>(body);
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        Callable<? extends Coroutine<T>> unstarted = body;
        body = null;
        if (unstarted != null && mustSuspendFor(unstarted.call(), depth)) {
            state = 1;
            return null;
        }
        return takeOutcome();
    }
}
