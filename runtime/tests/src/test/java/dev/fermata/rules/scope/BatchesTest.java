package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.batches;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.waitForMs;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.sync.AsyncQueue;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Rule U4.
 *
 * @see "Semantics: A batch ends when it is full or old"
 */
final class BatchesTest extends StreamScenario {
    @Test
    void aBatchComesWhenItIsFullOrDueOrTheSourceEnds() {
        runAll(batches(source(1, 1, 1, 1, 20, 1), 3, ofMillis(5)));
        assertLog("3 [1, 1, 1]", "9 [1]", "26 source closed", "26 [20, 1]", "26 got null");
    }

    @Test
    void aFailureComesAfterTheItemsBeforeIt() {
        runAll(batches(source(1, 2, -1), 3, ofSeconds(Long.MAX_VALUE)));
        assertLog("5 source closed", "5 [1, 2]", "5 threw failure");
    }

    @Test
    void anEmptySourceGivesNoBatch() {
        runAll(batches(source(), 3, ofMillis(5)));
        assertLog("1 source closed", "1 got null");
    }

    @Test
    void theWaitCountsFromTheItemEvenIfTheConsumerIsBusy() {
        loop.run(consume(batches(source(1, 10, 100), 3, ofMillis(5)), 2, 8));
        assertLog("6 [1]", "16 [10]", "25 source closed");
    }

    @Test
    void anOverdueBatchStillTakesWhatIsReady() {
        AsyncQueue<Integer> queue = queueOf(1);
        loop.run(async(() -> {
            createTask(after(10, () -> List.of(2, 3, 4, 5).forEach(queue::offer)));
            await(consume(batches(queue, 3, ZERO), 2, 50));
        }));
        assertLog("0 [1]", "50 [2, 3, 4]");
        assertThat(drain(queue)).containsExactly(5);
    }

    @Test
    void aNextThatTimesOutOrIsDroppedLosesNothing() {
        AsyncIterator<List<Integer>> batches = batches(source(1, 2, 10, 3), 3, ofMillis(100));
        loop.run(async(() -> {
            await(logOutcome(waitForMs(batches.next(), 5)));
            await(logOutcome(gather(batches.next(), failAfter(15, failure))));
            await(consume(batches, 9, 0));
        }));
        assertLog("5 threw TimeoutError", "20 threw failure", "20 [1, 2, 10]", "24 source closed", "24 [3]");
    }

    @Test
    void aCancelPutsTheItemsOfAQueueBackInOrder() {
        AsyncQueue<Integer> queue = queueOf(1, 2, 3, 4, 5, 6, 7);
        runCancelling(consume(batches(queue, 4, ofSeconds(1)), 9, 0), 10);
        assertLog("0 [1, 2, 3, 4]", "10 threw CancelledError");
        assertThat(drain(queue)).containsExactly(5, 6, 7).inOrder();
    }

    @Test
    void itComposesWithMapConcurrent() {
        runAll(mapConcurrent(batches(source(1, 2, 3), 2, ofMillis(50)), 2, batch -> valueAfter(10, batch)));
        assertLog("7 source closed", "13 [1, 2]", "17 [3]", "17 got null");
    }

    @Test
    void badArgumentsAreRefusedAtTheCall() {
        assertThrows(IllegalArgumentException.class, () -> batches(queueOf(), 0, ZERO));
        assertThrows(NullPointerException.class, () -> batches(null, 1, ZERO));
        assertThrows(NullPointerException.class, () -> batches(queueOf(), 1, null));
    }
}
