package dev.fermata.rules.sync;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncBarrier;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Barriers, a queue's {@code join} and priorities, and a semaphore's {@code release}.
 *
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: Conditions and barriers survive a cancel"
 * @see "Semantics: A queue can count work and sort it"
 */
final class CountingRulesTest extends Scenario {
    @Async
    private static Coroutine<Integer> arriveAfter(long ms, AsyncBarrier barrier) {
        await(sleepMs(ms));
        return barrier.arrive();
    }

    @Test
    void aBarrierNumbersThoseWhoStayAndCanBeUsedAgain() {
        AsyncBarrier barrier = new AsyncBarrier(3);
        loop.run(async(() -> {
            createTask(logOutcome(waitForMs(barrier.arrive(), 15)));
            createTask(after(16, () -> log(barrier.waiting())));
            for (int round = 0; round < 2; round++) {
                log(await(gather(arriveAfter(30, barrier), arriveAfter(10, barrier), arriveAfter(20, barrier))));
            }
            log(await(new AsyncBarrier(1).arrive()));
        }));
        assertLog("15 threw TimeoutError", "16 1", "30 [2, 0, 1]", "60 [2, 0, 1]", "60 0");
        assertThrows(IllegalArgumentException.class, () -> new AsyncBarrier(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void joinWaitsForEachItemEvenOneThatWasGivenBack(boolean shared) {
        AsyncQueue<String> jobs = shared ? AsyncQueue.shared(9) : new AsyncQueue<>();
        loop.run(async(() -> {
            await(jobs.join());
            await(gather(jobs.put("a"), jobs.put("b")));
            await(logOutcome(gather(jobs.take(), failAfter(5, failure))));
            createTask(async(() -> {
                for (String job : awaitEach(jobs)) {
                    log(await(valueAfter(10, job)));
                    jobs.taskDone();
                }
            }));
            await(logOutcome(jobs.join()));
            assertThrows(IllegalStateException.class, jobs::taskDone);
        }));
        assertLog("5 threw failure", "15 a", "25 b", "25 got null");
    }

    @Test
    void aPriorityQueueGivesTheLeastFirstAndKeepsTiesInOrder() {
        AsyncQueue<String> queue = AsyncQueue.priority(Comparator.comparing(String::length));
        loop.run(async(() -> {
            Task<String> waiting = createTask(queue.take());
            await(sleep(0));
            List.of("ccc", "b2", "a", "b1").forEach(queue::offer);
            log(await(waiting));
            await(logOutcome(gather(queue.take(), failAfter(5, failure))));
            log(List.of(queue.poll(), queue.poll(), queue.poll()));
        }));
        assertLog("0 a", "5 threw failure", "5 [b2, b1, ccc]");
    }

    @Test
    void aComparatorThatThrowsFailsThatPutAlone() {
        AsyncQueue<String> queue = AsyncQueue.priority(Comparator.comparing(Integer::parseInt), 1);
        loop.run(async(() -> {
            Task<String> waiting = createTask(queue.take());
            await(sleep(0));
            await(logOutcome(queue.put("x")));
            await(queue.put("1"));
            await(gather(logOutcome(queue.put("y")), queue.put("2")));
            log(await(waiting) + await(queue.take()) + " " + queue.size());
        }));
        assertLog("0 threw NumberFormatException", "0 threw NumberFormatException", "0 12 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void releaseAddsAPermitFromAnyThread(boolean shared) {
        AsyncSemaphore credits = shared ? AsyncSemaphore.shared(0) : new AsyncSemaphore(0);
        credits.release();
        loop.run(async(() -> {
            await(credits.acquire());
            await(gather(credits.acquire(), toThread(credits::release)));
            credits.release();
            log(credits.available());
        }));
        assertLog("0 1");
    }
}
