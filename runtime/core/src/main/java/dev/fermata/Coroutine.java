package dev.fermata;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call of async code that has yet to run. It starts when it is awaited, run or made a task, and runs once: a second
 * use throws {@link IllegalStateException}.
 *
 * <p>Awaits nest up to 1,280,000 deep whatever the thread's stack size; one more throws {@link StackOverflowError}. A
 * {@code waitFor} doesn't count towards that, and a {@code gather} counts as four.
 *
 * @param <T> the type of its value
 */
public abstract non-sealed class Coroutine<T extends @Nullable Object> extends Frame implements Awaitable<T> {
    /** For Fermata and the code that it generates. */
    protected Coroutine() {}

    /** Uses it up as the root of a task. */
    final Coroutine<T> claimed() {
        claimRoot(this);
        return this;
    }

    /** Makes tasks of the coroutines among the awaitables, for this one to wait for. */
    final List<Completion> startChildren(List<? extends Awaitable<?>> awaitables, Scheduler scheduler) {
        // All are checked first, so that a misuse leaves no child running.
        for (Awaitable<?> awaitable : awaitables) {
            if (awaitable instanceof Coroutine<?> coroutine) {
                claimChild(coroutine);
            } else {
                Completions.toAwait(awaitable);
            }
        }
        List<Completion> children = new ArrayList<>(awaitables.size());
        for (Awaitable<?> awaitable : awaitables) {
            children.add(
                    awaitable instanceof Coroutine<?> coroutine
                            ? new Task<>(scheduler, coroutine)
                            : Completions.of(awaitable));
        }
        return children;
    }
}
