package dev.fermata;

import dev.fermata.internal.engine.Frame;
import org.jspecify.annotations.Nullable;

/**
 * A call of async code that has yet to run. It starts when it is awaited, run or made a task, and runs once: a second
 * use throws {@link IllegalStateException}. Only those of {@link Asyncio#result}, {@link Asyncio#done} and {@link
 * Asyncio#failed} can be used again.
 *
 * <p>Awaits nest up to 1,280,000 deep whatever the thread's stack size; one more throws {@link StackOverflowError}. A
 * {@code waitFor} doesn't count towards that, and a {@code gather} counts as four.
 *
 * @param <T> the type of its value
 */
public abstract non-sealed class Coroutine<T extends @Nullable Object> extends Frame implements Awaitable<T> {
    /** For Fermata and the code that it generates. */
    protected Coroutine() {}
}
