package dev.fermata.rules.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of {@code mapConcurrent} and {@code batches} share. */
abstract class StreamScenario extends Scenario {
    /** Emits each pause after waiting that long. A negative one fails instead. Its cleanup takes a millisecond. */
    @Async
    final AsyncIterator<Integer> source(int... pausesMs) {
        try {
            for (int pause : pausesMs) {
                await(pause < 0 ? failAfter(-pause, failure) : valueAfter(pause, ""));
                emit(pause);
            }
            return end();
        } finally {
            await(sleepMs(1));
            log("source closed");
        }
    }

    /** Logs each item and pauses, and leaves after so many. */
    @Async
    final Coroutine<Void> consume(AsyncIterator<?> items, int most, long pauseMs) {
        int count = 0;
        for (Object item : awaitEach(items)) {
            log(item);
            if (pauseMs > 0) {
                await(sleepMs(pauseMs));
            }
            if (++count == most) {
                break;
            }
        }
        return done();
    }

    final void runAll(AsyncIterator<?> items) {
        loop.run(logOutcome(consume(items, Integer.MAX_VALUE, 0)));
    }

    static AsyncQueue<Integer> queueOf(Integer... items) {
        AsyncQueue<Integer> queue = new AsyncQueue<>();
        Arrays.stream(items).forEach(queue::offer);
        return queue;
    }

    static List<Integer> drain(AsyncQueue<Integer> queue) {
        return Stream.generate(queue::poll).takeWhile(item -> item != null).toList();
    }
}
