package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Tasks;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine that runs concurrently with the others on its loop. It can be awaited any number of times. If it fails
 * and nobody awaits it, the loop's exception handler is told.
 *
 * <p>While the loop runs, every method but {@link #name} and {@link #toString} throws {@link IllegalStateException} on
 * another thread.
 *
 * @param <T> the type of its value
 * @see Asyncio#createTask(Coroutine)
 */
public final class Task<T extends @Nullable Object> extends Fiber implements Awaitable<T> {
    Task(Scheduler scheduler, Coroutine<T> claimed, @Nullable Locals locals) {
        super(scheduler, claimed);
        if (locals != null) {
            Locals.attach(this, locals);
        }
    }

    /**
     * Schedules a {@link CancelledError} at the await where the task is suspended, or else at the next one that
     * suspends. If it awaits a task or promise, that one is cancelled in its place. The first cancel waits for an awaiting
     * {@code finally} block or {@code closeAsync} to end, and a further one interrupts that. Nothing of the task runs during
     * this call.
     *
     * @return false if it was done already
     */
    public boolean cancel() {
        return Completions.cancel(Completions.of(this));
    }

    /** Whether it has ended, in any way. */
    public boolean isDone() {
        return Completions.isDone(Completions.of(this));
    }

    /** Whether it has ended with a {@link CancelledError}. */
    public boolean isCancelled() {
        return Completions.isCancelled(Completions.of(this));
    }

    /**
     * Returns its value, or throws its failure as itself, checked or not.
     *
     * @throws IllegalStateException if it is not done
     */
    public T resultNow() {
        return Unchecked.cast(Completions.resultNow(Completions.of(this)));
    }

    /** Its name in reports: {@code Task-1}, {@code Task-2} and so on, unless it was {@link #named}. */
    public String name() {
        return label();
    }

    /** Sets its name, and returns it. */
    public Task<T> named(String name) {
        Completions.of(this);
        relabel(requireNonNull(name, "name"));
        return this;
    }

    /**
     * Queues a callback on the loop once the task is done, or calls it now if the loop has ended. What it throws goes
     * to the exception handler. A callback doesn't count as awaiting the task, so a failure is still reported.
     */
    public void whenDone(Consumer<? super Outcome<T>> callback) {
        requireNonNull(callback, "callback");
        Completion self = Completions.of(this);
        Completions.whenDone(
                this, Scheduler.of(this).environment().callback(() -> callback.accept(Tasks.<T>outcomeOf(self))));
    }

    @Override
    public String toString() {
        return label();
    }
}
