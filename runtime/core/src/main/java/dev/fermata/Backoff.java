package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Nanos;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How often {@link Asyncio#retry} tries, and how long it pauses. It is immutable, so any number of calls can share one.
 *
 * <pre>{@code
 * Backoff policy = Backoff.exponential(5, ofMillis(100)).upTo(ofSeconds(1)).when(e -> e instanceof IOException);
 * }</pre>
 */
public final class Backoff {
    final int attempts;
    final long first;
    final long longest;
    final boolean jitter;

    /** Null for any exception. */
    final @Nullable Predicate<Exception> retries;

    private Backoff(int attempts, long first, long longest, boolean jitter, @Nullable Predicate<Exception> retries) {
        this.attempts = attempts;
        this.first = first;
        this.longest = longest;
        this.jitter = jitter;
        this.retries = retries;
    }

    /**
     * Doubles the pause after each failure. Jitter then takes up to half off each pause, at random, so that clients which
     * failed together don't come back together.
     *
     * @param attempts the most calls to make, counting the first
     * @param first the pause after the first failure
     * @throws IllegalArgumentException for less than one attempt, or a negative pause
     */
    public static Backoff exponential(int attempts, Duration first) {
        if (attempts < 1) {
            throw new IllegalArgumentException("There must be at least one attempt");
        }
        return new Backoff(attempts, nanos(first), Nanos.FOREVER, true, null);
    }

    /**
     * A copy with no pause longer than this.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public Backoff upTo(Duration longest) {
        return new Backoff(attempts, first, nanos(longest), jitter, retries);
    }

    /** A copy that retries only the exceptions which pass this test. It takes the place of an earlier test. */
    public Backoff when(Predicate<Exception> retries) {
        return new Backoff(attempts, first, longest, jitter, requireNonNull(retries));
    }

    /** A copy whose pauses are exact. An exhaustive simulation needs that to be complete. */
    public Backoff withoutJitter() {
        return new Backoff(attempts, first, longest, false, retries);
    }

    private static long nanos(Duration pause) {
        if (pause.isNegative()) {
            throw new IllegalArgumentException("A pause can't be negative");
        }
        return Nanos.of(pause);
    }
}
