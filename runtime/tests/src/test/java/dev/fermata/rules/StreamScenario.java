package dev.fermata.rules;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.batches;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.iterate;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.retry;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import dev.fermata.AsyncIterator;
import dev.fermata.Backoff;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.test.Exploration;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import dev.fermata.test.World;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
