package dev.fermata.processor.harness;

import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.internal.engine.Fiber;
import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * Imported in place of {@link Asyncio}, this makes async code plain blocking Java, which is what the tests measure the
 * processor against. Coroutines then run when they are made, so a program must await each one at once.
 */
public final class Blocking {
    /** A result that can be read without the cost of a loop. */
    private static final class Ready<T> extends Coroutine<T> {
        private final T value;

        Ready(T value) {
            this.value = value;
        }

        @Override
        protected Object step(Fiber fiber) {
            return value;
        }
    }

    private Blocking() {}

    public static <T> T await(Awaitable<T> awaitable) {
        return run(awaitable);
    }

    public static <T, X extends Throwable> T await(Awaitable<T> awaitable, Class<X> mayThrow) throws X {
        return run(awaitable);
    }

    public static <T> T await(Awaitable<T> awaitable, Duration timeout) {
        return run(Asyncio.waitFor(awaitable, timeout));
    }

    public static <T> T run(Awaitable<T> awaitable) {
        return awaitable instanceof Ready<T> ready
                ? ready.value
                : Loop.withVirtualTime().run(awaitable);
    }

    public static <T> Coroutine<T> result(T value) {
        return new Ready<>(value);
    }

    public static Coroutine<Void> done() {
        return result(null);
    }

    public static <T> Coroutine<T> async(Callable<T> lambda) {
        try {
            return result(lambda.call());
        } catch (Exception e) {
            throw Blocking.<RuntimeException>unchecked(e);
        }
    }

    public static Coroutine<Void> async(Block lambda) {
        return async(() -> {
            lambda.run();
            return null;
        });
    }

    @SuppressWarnings("unchecked")
    private static <X extends Throwable> Error unchecked(Throwable thrown) throws X {
        throw (X) thrown;
    }
}
