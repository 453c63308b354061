package dev.fermata.test;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.internal.testing.TestLoop;
import java.util.List;

/** Assertions for async code. They work beside a static import of JUnit's. */
public final class AsyncTests {
    private AsyncTests() {}

    /**
     * Awaits the awaitable, and returns what that throws. If that is nothing, or of another type, this throws an {@link
     * AssertionError}. A cancel of the caller is passed on, and never counts as the expected exception.
     */
    @Async
    public static <X extends Throwable> Coroutine<X> assertThrows(Class<X> expected, Awaitable<?> awaitable) {
        Outcome<Object> outcome =
                await(gatherSettled(List.<Awaitable<?>>of(awaitable))).get(0);
        String wanted = "Expected " + expected.getName();
        if (!(outcome instanceof Outcome.Failure<Object> failure)) {
            throw new AssertionError(
                    wanted + ", but the await returned " + ((Outcome.Success<Object>) outcome).value());
        }
        if (!expected.isInstance(failure.exception())) {
            throw new AssertionError(wanted + ", but the await threw " + failure.exception(), failure.exception());
        }
        return result(expected.cast(failure.exception()));
    }

    /** What a rewritten {@link AsyncBody} method calls. It returns when the body has ended, and throws its failure. */
    public static void runBody(Coroutine<Void> body) {
        TestLoop.runOnCurrent(body);
    }
}
