package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Sleep;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes a call again until it succeeds. The simulator's agent knows this class by name, to seed its jitter. */
public final class Retry {
    private Retry() {}

    /** The arguments before the call are those of a {@link dev.fermata.Backoff}. */
    @Async
    public static <T extends @Nullable Object> Coroutine<T> of(
            int attempts,
            long first,
            long longest,
            boolean jitter,
            @Nullable Predicate<Exception> retries,
            Callable<? extends Awaitable<T>> call) {
        List<Throwable> earlier = new ArrayList<>(0);
        long pause = Math.min(first, longest);
        for (int attempt = 1; ; attempt++) {
            try {
                // A waitFor keeps a cancel from outside, even if the attempt has turned that into an exception.
                return result(await(WaitFor.of(call.call(), Nanos.FOREVER)));
            } catch (Exception failure) {
                keepOrThrow(failure, attempt == attempts, retries, earlier);
            }
            await(new Sleep(jitter && pause > 0 ? pause - (long) (Math.random() * pause / 2) : pause));
            pause = pause > longest / 2 ? longest : 2 * pause;
        }
    }

    private static void keepOrThrow(
            Exception failure, boolean isLast, @Nullable Predicate<Exception> retries, List<Throwable> earlier) {
        try {
            if (isLast || failure instanceof CancellationException || (retries != null && !retries.test(failure))) {
                throw failure;
            }
        } catch (Throwable thrown) {
            // What is thrown is another exception if the test itself has failed.
            earlier.add(failure);
            Failures.suppressOn(thrown, earlier);
            throw Unchecked.rethrow(thrown);
        }
        if (Failures.identitySet(earlier).contains(failure)) {
            return;
        }
        if (earlier.size() < Failures.MAX_SUPPRESSED) {
            earlier.add(failure);
        } else {
            Fibers.report(Fibers.current(), "A retry has too many failures to keep this one", failure);
        }
    }
}
