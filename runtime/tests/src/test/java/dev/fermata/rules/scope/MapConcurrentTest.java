package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.TaskLocal;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Rule U3.
 *
 * @see "Semantics: mapConcurrent keeps order and a limit"
 */
final class MapConcurrentTest extends StreamScenario {
    private Coroutine<Integer> marked(int ms) {
        return from(valueAfter(ms, ms), value -> log("discarded " + value));
    }

    @Test
    void valuesComeInTheOrderOfTheItemsAndAWaitingOneHoldsItsPlace() {
        runAll(mapConcurrent(List.of(30, 10, 20, 5), 2, this::marked));
        assertLog("30 30", "30 10", "50 20", "50 5", "50 got null");
    }

    @Test
    void anEndlessIterableIsReadOnlyAsThereIsRoom() {
        AtomicInteger read = new AtomicInteger();
        Iterable<Integer> endless = () -> Stream.generate(read::incrementAndGet).iterator();
        loop.run(async(() -> {
            for (int value : awaitEach(mapConcurrent(endless, 3, item -> result(item)))) {
                await(sleepMs(1));
                assertThat(read.get()).isAtMost(value + 3);
                if (value == 10_000) {
                    break;
                }
            }
        }));
        assertThat(read.get()).isEqualTo(10_003);
        assertLog();
    }

    @Test
    void aFailureIsThrownInItsTurnAfterTheCleanupOfTheRest() {
        IOException later = new IOException("later");
        runAll(mapConcurrent(
                List.of(valueAfter(20, "a"), failAfter(10, failure), tidy("b", 5), failAfter(5, later), marked(1)),
                5,
                work -> work));
        assertLog("20 a", "20 discarded 1", "25 b cleaned up", "25 threw failure");
        assertThat(failure.getSuppressed()).asList().containsExactly(later);
    }

    @Test
    void aFailureTakesAHundredOthersAndTheRestAreReported() {
        List<Integer> items = Stream.iterate(0, n -> n + 1).limit(150).toList();
        runAll(mapConcurrent(items, 150, n -> failAfter(n == 0 ? 2 : 1, n == 0 ? failure : new IOException())));
        assertThat(failure.getSuppressed()).hasLength(100);
        assertThat(reports).hasSize(49);
    }

    @Test
    void leavingEarlyCancelsAwaitsDiscardsAndReports() {
        List<Coroutine<?>> all = List.of(valueAfter(10, "a"), marked(5), failAfter(5, failure), tidy("b", 5));
        loop.run(logOutcome(consume(mapConcurrent(all, 4, work -> work), 1, 0)));
        assertLog("10 a", "10 discarded 5", "15 b cleaned up", "15 reported failure", "15 got null");
    }

    @Test
    void aValueThatSurvivesItsCancelIsDiscarded() {
        runCancelling(consume(mapConcurrent(List.of(5), 1, ms -> from(stubborn(ms), this::log)), 9, 0), 10);
        assertLog("15 survived", "15 threw CancelledError");
    }

    @Test
    void aCancelWaitsForTheCallsAndTheSource() {
        runCancelling(consume(mapConcurrent(source(5, 100), 2, ms -> tidy("a", ms)), 9, 0), 10);
        assertLog("11 source closed", "15 a cleaned up", "15 threw CancelledError");
    }

    @Test
    void aValueDoesNotWaitForTheNextItem() {
        runAll(mapConcurrent(source(10, 100), 5, this::marked));
        assertLog("20 10", "111 source closed", "210 100", "210 got null");
    }

    @Test
    void aFailureOfTheSourceComesAfterTheValuesBeforeIt() {
        runAll(mapConcurrent(source(10, -1), 5, this::marked));
        assertLog("12 source closed", "20 10", "20 threw failure");
    }

    @Test
    void aCallThatThrowsStopsTheSourceAndFailsInItsTurn() {
        runAll(mapConcurrent(source(10, 1, 1), 5, ms -> {
            if (ms == 1) {
                throw failure;
            }
            return marked(ms);
        }));
        assertLog("12 source closed", "20 10", "20 threw failure");
    }

    @Test
    void aFailureOfTheSourceThatIsNeverReachedIsReported() {
        loop.run(consume(mapConcurrent(source(10, -1), 5, this::marked), 1, 0));
        assertLog("12 source closed", "20 10", "20 reported failure");
    }

    @Test
    void anItemMayBeNullButAValueMayNot() {
        runAll(mapConcurrent(Arrays.asList(null, 1, 2), 3, n -> n == null ? result("a") : sleepMs(n)));
        assertLog("0 a", "1 threw NullPointerException");
    }

    @Test
    void aNextThatTimesOutOrIsDroppedLosesNothing() {
        AsyncIterator<Integer> values = mapConcurrent(source(10, 11, 12), 3, this::marked);
        loop.run(async(() -> {
            await(logOutcome(waitForMs(values.next(), 5)));
            await(logOutcome(gather(values.next(), values.next(), failAfter(50, failure))));
            await(consume(values, 9, 0));
        }));
        assertLog("5 threw TimeoutError", "34 source closed", "55 threw failure", "55 10", "55 11", "55 12");
    }

    @Test
    void aStreamThatHasFailedNeverPassesForAWholeOne() {
        AsyncIterator<String> values = mapConcurrent(List.of(failAfter(1, failure), tidy("a", 50)), 2, work -> work);
        loop.run(async(() -> {
            await(logOutcome(waitForMs(values.next(), 5)));
            await(logOutcome(values.next()));
        }));
        assertLog("5 reported failure", "5 threw TimeoutError", "5 threw failure");
    }

    @Test
    void aStopBeforeTheFirstItemStopsTheSource() {
        AsyncIterator<Integer> source = source(1, 1);
        loop.run(async(() -> {
            await(source.next());
            AsyncIterator<Integer> values = mapConcurrent(source, 1, this::marked);
            await(values.stop());
            log(await(values.next()));
        }));
        assertLog("2 source closed", "2 Optional.empty");
    }

    @Test
    void oneThatIsLeftWithNoStopLosesNothingAtTheEndOfTheLoop() {
        AsyncIterator<Object> values =
                mapConcurrent(source(1, 2, 3, 100), 9, ms -> ms == 3 ? failAfter(1, failure) : marked(ms));
        loop.run(async(() -> {
            log(await(values.next()).orElseThrow());
            await(sleepMs(18));
        }));
        assertLog("2 1", "21 source closed", "21 discarded 2", "21 reported failure");
    }

    @Test
    void oneThatIsDroppedStopsItsSourceOnceItIsUnreachable() {
        Promise<Void> stopped = new Promise<>();
        AsyncIterator<Integer> ones = new AsyncIterator<>() {
            @Override
            public Coroutine<Optional<Integer>> next() {
                return result(Optional.of(1));
            }

            @Override
            public Coroutine<Void> stop() {
                stopped.complete(null);
                return done();
            }
        };
        loop.run(async(() -> {
            await(mapConcurrent(ones, 2, this::marked).next());
            for (int i = 0; i < 200 && !stopped.isDone(); i++) {
                await(sleep(1));
                System.gc();
            }
            assertThat(stopped.isDone()).isTrue();
        }));
    }

    @Test
    void callsMayGiveTasksAndSeeTheConsumersContext() {
        TaskLocal<String> user = new TaskLocal<>();
        loop.run(async(() -> {
            user.set("ann");
            await(consume(mapConcurrent(List.of(1, 2), 2, n -> createTask(async(() -> user.get() + n))), 9, 0));
        }));
        assertLog("0 ann1", "0 ann2");
    }

    @Test
    void badArgumentsAreRefusedAtTheCall() {
        assertThrows(IllegalArgumentException.class, () -> mapConcurrent(List.of(1), 0, this::marked));
        assertThrows(IllegalArgumentException.class, () -> mapConcurrent(queueOf(), -1, this::marked));
        assertThrows(NullPointerException.class, () -> mapConcurrent(List.of(1), 1, null));
        assertThrows(NullPointerException.class, () -> mapConcurrent(queueOf(), 1, null));
        assertThrows(NullPointerException.class, () -> mapConcurrent((AsyncIterator<Integer>) null, 1, this::marked));
    }
}
