package dev.fermata.rules.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Coroutines that are finished from the start, and the ways in which a generator or a queue ends.
 *
 * @see "Semantics: A coroutine runs once, when it is awaited"
 * @see "Semantics: A closed queue gives up its items first"
 * @see "Semantics: A generator that is cut off or left cleans up"
 */
final class EndingRulesTest extends Scenario {
    @Test
    void finishedCoroutinesCanBeUsedAgainOnAnyLoop() {
        Coroutine<String> value = result("value");
        Coroutine<Void> nothing = done();
        Coroutine<String> broken = failed(failure);
        for (int round = 0; round < 2; round++) {
            assertThat(Loop.withVirtualTime().run(value)).isEqualTo("value");
            assertThat(assertThrows(IOException.class, () -> Loop.create().run(broken)))
                    .isSameInstanceAs(failure);
            Loop.withVirtualTime().run(async(() -> {
                assertThat(await(value)).isEqualTo("value");
                assertThat(await(gather(value, value, nothing, nothing, createTask(value), waitFor(value, 1))))
                        .containsExactly("value", "value", null, null, "value", "value")
                        .inOrder();
                assertThat(await(gatherSettled(broken, shield(broken), race(broken), awaiting(broken))))
                        .isEqualTo(Collections.nCopies(4, new Outcome.Failure<>(failure)));
            }));
        }
    }

    @Test
    void aTaskThatIsCancelledBeforeItStartsDoesNotUseUpAFinishedCoroutine() {
        Coroutine<String> value = result("value");
        loop.run(async(() -> {
            createTask(value).cancel();
            await(sleep(0));
            await(logOutcome(value));
        }));
        assertLog("0 got value");
    }

    @Async
    private AsyncIterator<String> twoItems() {
        try {
            emit("first");
            await(sleepMs(20));
            emit("second");
            return end();
        } finally {
            await(sleepMs(1));
            log("cleaned up");
        }
    }

    @Async
    private static AsyncIterator<String> delegatingTo(AsyncIterator<String> other) {
        return other;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGeneratorThatACancelEndedDoesNotPassForFinished(boolean delegated) {
        AsyncIterator<String> items = delegated ? delegatingTo(twoItems()) : twoItems();
        Coroutine<Void> main = async(() -> {
            await(items.next());
            await(logOutcome(waitForMs(items.next(), 5)));
            await(logOutcome(async(() -> await(items.next()))));
            await(items.next());
        });
        assertThat(assertThrows(IllegalStateException.class, () -> loop.run(main)))
                .hasMessageThat()
                .contains("shield");
        assertLog("6 cleaned up", "6 threw TimeoutError", "6 threw IllegalStateException");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGeneratorThatWasLeftCleansUpBeforeRunReturns(boolean delegated) {
        AsyncIterator<String> left = delegated ? delegatingTo(twoItems()) : twoItems();
        loop.run(logOutcome(left.next()));
        assertLog("0 got Optional[first]", "1 cleaned up");
    }

    @Test
    void aGeneratorThatAnotherHasReturnedCanStillBeUsed() {
        AsyncIterator<Integer> inner = countdown(3);
        AsyncIterator<Integer> outer = stoppingAfterwards(inner);
        loop.run(async(() -> {
            for (AsyncIterator<Integer> source : List.of(outer, inner, outer, outer, inner)) {
                log(await(source.next()).orElse(0));
            }
        }));
        assertLog("0 3", "0 2", "0 1", "0 0", "0 0");
    }

    @Async
    private static AsyncIterator<Integer> stoppingAfterwards(AsyncIterator<Integer> items) {
        try {
            return items;
        } finally {
            await(items.stop());
        }
    }

    @Async
    private static AsyncIterator<Integer> countdown(int from) {
        emit(from);
        return from == 1 ? end() : countdown(from - 1);
    }

    /** If each item passed through the whole chain, this would outlast the time limit of a test. */
    @Test
    void aLongChainOfReturnsBetweenGeneratorsEnds() {
        int count = loop.run(async(() -> {
            int seen = 0;
            for (int left : awaitEach(countdown(500_000))) {
                seen += Integer.signum(left);
            }
            return seen;
        }));
        assertThat(count).isEqualTo(500_000);
    }

    @Async
    private AsyncIterator<Integer> guardedCountdown(int from, List<Integer> left) {
        try {
            emit(from);
            return from == 1 ? end() : guardedCountdown(from - 1, left);
        } finally {
            await(sleep(0));
            left.add(from);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 90_000})
    void returnsFromInsideATryUnwindInnermostFirst(int stopAt) {
        List<Integer> left = new ArrayList<>();
        loop.run(async(() -> {
            for (int item : awaitEach(guardedCountdown(100_000, left))) {
                if (item == stopAt) {
                    break;
                }
            }
        }));
        assertThat(left).hasSize(100_001 - Math.max(1, stopAt));
        assertThat(left).isInStrictOrder();
    }

    @Test
    void aQueueClosedWithAFailureThrowsItAfterTheItemsLeft() {
        AsyncQueue<String> queue = new AsyncQueue<>();
        loop.run(async(() -> {
            queue.offer("left");
            queue.close(failure);
            await(logOutcome(queue.take()));
            assertThat(await(gatherSettled(queue.take(), queue.next(), queue.take())))
                    .isEqualTo(Collections.nCopies(3, new Outcome.Failure<>(failure)));
            await(logOutcome(async(() -> await(queue.put("refused")))));
        }));
        assertLog("0 got left", "0 threw IllegalStateException");
    }

    @Test
    void takersThatAlreadyWaitGetTheQueuesFailure() {
        AsyncQueue<String> queue = new AsyncQueue<>();
        loop.run(gather(logOutcome(queue.take()), logOutcome(queue.next()), after(5, () -> queue.close(failure))));
        assertLog("5 threw failure", "5 threw failure");
    }

    @Test
    void theFirstCloseOfAQueueWins() {
        AsyncQueue<String> broken = new AsyncQueue<>();
        AsyncQueue<String> finished = new AsyncQueue<>();
        loop.run(async(() -> {
            broken.close(failure);
            broken.close(new IOException("second"));
            broken.close();
            finished.close();
            finished.close(failure);
            await(logOutcome(broken.next()));
            await(logOutcome(finished.next()));
        }));
        assertLog("0 threw failure", "0 got Optional.empty");
    }
}
