package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.reactor.ReactorAsync.from;
import static dev.fermata.reactor.ReactorAsync.mono;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import reactor.core.publisher.Hooks;

/** A loop, and all the places that an unwanted value or failure can end up in. A test empties those that it fills. */
abstract class Fixture {
    /** Only ends a test that would hang. */
    static final Duration LIMIT = Duration.ofMinutes(1);

    final Loop loop = Loop.create();
    final List<Object> discarded = new CopyOnWriteArrayList<>();
    final List<Throwable> dropped = new CopyOnWriteArrayList<>();
    final List<ExceptionContext> reported = new CopyOnWriteArrayList<>();
    final List<Object> log = new CopyOnWriteArrayList<>();

    @BeforeEach
    final void listen() {
        loop.setExceptionHandler((source, context) -> reported.add(context));
        Hooks.onErrorDropped(dropped::add);
    }

    @AfterEach
    final void nothingElseWentAstray() {
        Hooks.resetOnErrorDropped();
        assertThat(reported).isEmpty();
        assertThat(dropped).isEmpty();
        assertThat(discarded).isEmpty();
    }

    /** Runs the body on the loop, for a subscriber that has a discard hook. */
    final void inTask(Coroutine<Void> body) {
        loop.run(from(mono(() -> body).doOnDiscard(Object.class, discarded::add)));
    }

    static <T> List<T> drain(List<T> list) {
        List<T> taken = List.copyOf(list);
        list.clear();
        return taken;
    }

    /** Lets the other tasks go as far as they can without time or another thread. */
    @Async
    static Coroutine<Void> settle() {
        for (int turn = 0; turn < 20; turn++) {
            await(sleep(0));
        }
        return done();
    }

    @Async
    @SuppressWarnings("swallowed-cancellation")
    static Coroutine<Throwable> failureOf(Awaitable<?> work) {
        Object value;
        try {
            value = await(work);
        } catch (Throwable failure) {
            return result(failure);
        }
        throw new AssertionError("It was to fail, and gave " + value);
    }
}
