package dev.fermata;

import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.scope.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A deadline for a block: {@link Asyncio#waitFor} without a coroutine.
 *
 * <pre>{@code
 * try (var deadline = Timeout.after(2.0)) {
 *     await(connect());
 *     await(login());
 * } catch (TimeoutError e) {
 *     ...
 * }
 * }</pre>
 *
 * <p>At the deadline the block gets a {@link CancelledError}, which leaves the {@code try} as a {@link TimeoutError}.
 */
public final class Timeout implements AsyncCloseable {
    private final CancelScope scope;
    private long nanos;

    private Timeout(Task<?> task, long nanos) {
        this.nanos = nanos;
        scope = new CancelScope(task);
    }

    private static Timeout afterNanos(long nanos) {
        Timeout timeout = new Timeout(Tasks.current("Timeout.after"), nanos);
        timeout.scope.cancelAfter(nanos);
        return timeout;
    }

    /**
     * Starts the clock, as the resource of a {@code try}.
     *
     * @throws IllegalArgumentException for NaN
     * @throws IllegalStateException outside a task
     */
    public static Timeout after(double seconds) {
        return afterNanos(Nanos.ofSeconds(seconds));
    }

    /** As {@link #after(double)}. */
    public static Timeout after(Duration duration) {
        return afterNanos(Nanos.of(duration));
    }

    /** As {@link #after(double)}, with the deadline at a {@linkplain Loop#time time of the loop}. */
    public static Timeout at(Duration loopTime) {
        Task<?> task = Tasks.current("Timeout.at");
        long deadline = Nanos.of(loopTime);
        Timeout timeout = new Timeout(
                task, Nanos.until(deadline, Scheduler.of(task).clock().now()));
        timeout.scope.cancelAt(deadline);
        return timeout;
    }

    /** Whether the deadline has passed while the block was waiting. */
    public boolean expired() {
        return scope.hasExpired();
    }

    /**
     * Moves the deadline, earlier or later. It has no effect once the timeout has {@link #expired}.
     *
     * @throws IllegalStateException if the block has been left
     */
    public void reschedule(Duration fromNow) {
        long next = Nanos.of(fromNow);
        if (scope.isClosed()) {
            throw new IllegalStateException("This Timeout has ended. Reschedule it while its try block runs.");
        }
        if (!scope.hasExpired()) {
            scope.reschedule(next);
            nanos = next;
        }
    }

    /** Stops the clock. Try-with-resources calls this. */
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        return Deadline.leave(scope, nanos, failure);
    }
}
