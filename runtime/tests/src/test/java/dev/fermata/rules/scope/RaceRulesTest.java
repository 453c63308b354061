package dev.fermata.rules.scope;

import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Shields and races.
 *
 * @see "Semantics: A shield keeps a cancel out"
 * @see "Semantics: A race ends as its first child does"
 */
final class RaceRulesTest extends Scenario {
    @Test
    void theWaiterLeavesAtOnceAndTheWorkGoesOnUnderE3() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(shield(failAfter(30, failure)), 10)));
            await(sleepMs(100));
        }));
        assertLog("10 threw TimeoutError", "30 reported failure");
    }

    @Test
    void shieldedWorkStartsEvenIfItsWaiterNeverDoesAndEndsUnderL6() {
        loop.run(async(() -> {
            createTask(shield(tidy("a", 5))).cancel();
            await(sleepMs(10));
        }));
        assertLog("15 a cleaned up");
    }

    @Test
    void aRaceEndsAfterTheLosersAndReportsTheirFailures() {
        loop.run(logOutcome(race(tidy("a", 5), valueAfter(10, "b"), messy(20, failure))));
        assertLog("15 a cleaned up", "30 reported failure", "30 got b");
    }

    @Test
    void aFailureCanWin() {
        loop.run(logOutcome(race(tidy("a", 5), failAfter(10, failure))));
        assertLog("15 a cleaned up", "15 threw failure");
        assertThrows(IllegalArgumentException.class, () -> race(List.of()));
    }

    @Test
    void aRaceOfTwoTakesLosesNoItem() {
        AsyncQueue<String> left = new AsyncQueue<>();
        AsyncQueue<String> right = new AsyncQueue<>();
        loop.run(async(() -> {
            createTask(after(10, () -> log(left.offer("l") && right.offer("r"))));
            log(await(race(left.take(), right.take())) + right.poll());
        }));
        assertLog("10 true", "10 lr");
    }

    @Async
    private Coroutine<Void> consume(int limit, long pauseMs, List<Coroutine<String>> all) {
        int count = 0;
        for (String item : awaitEach(asCompleted(all))) {
            log(item);
            await(sleepMs(pauseMs));
            if (++count == limit) {
                break;
            }
        }
        return done();
    }

    @Test
    void asCompletedKeepsTheFinishingOrderForASlowConsumer() {
        loop.run(logOutcome(consume(9, 50, List.of(failAfter(30, failure), valueAfter(20, "b"), valueAfter(10, "a")))));
        assertLog("10 a", "60 b", "110 threw failure");
    }

    @Test
    void asCompletedLeftEarlyCancelsAndAwaitsTheRestAndReportsFailures() {
        loop.run(logOutcome(consume(1, 20, List.of(tidy("a", 5), valueAfter(10, "b"), failAfter(20, failure)))));
        assertLog("10 b", "35 a cleaned up", "35 reported failure", "35 got null");
    }

    @Test
    void cancellingTheConsumerCancelsTheRest() {
        runCancelling(consume(9, 0, List.of(tidy("a", 5))), 10);
        assertLog("15 a cleaned up", "15 threw CancelledError");
    }

    @Test
    void aFailureInAnAbandonedIteratorIsReportedAtTheEnd() {
        loop.run(async(() -> {
            log(await(asCompleted(List.of(valueAfter(10, "a"), failAfter(20, failure)))
                    .next()));
            await(sleepMs(100));
        }));
        assertLog("10 Optional[a]", "110 reported failure");
    }
}
