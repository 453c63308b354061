package dev.fermata.rules.primitive;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.every;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncBarrier;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/**
 * A value isn't lost on the way.
 *
 * @see "Semantics: Tasks switch only when one suspends"
 * @see "Semantics: An idle loop keeps nothing"
 * @see "Semantics: A Timeout puts a deadline on a block"
 * @see "Semantics: Ticks don't drift"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A stage's late value can be released"
 * @see "Semantics: Conditions and barriers survive a cancel"
 * @see "Semantics: A toThread call never outlives its await"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // Scopes are not named in their blocks.
final class KeptValueRulesTest extends Scenario {
    private final AsyncSemaphore pool = new AsyncSemaphore(3);

    @Async
    private Coroutine<Permit> borrow(int depth) {
        return depth == 0 ? pool.acquire() : borrow(depth - 1);
    }

    @Test
    void eachFormPassesOnTheWayToDiscard() {
        loop.run(gatherSettled(gather(
                borrow(100_000), awaiting(borrow(1)), async(() -> await(pool.acquire())), failAfter(1, failure))));
        assertThat(pool.available()).isEqualTo(3);
    }

    @Async
    private Coroutine<Permit> borrowThen(Coroutine<?> cleanup) {
        try (Timeout timeout = Timeout.after(9)) {
            try {
                return borrow(1);
            } finally {
                await(cleanup);
            }
        }
    }

    @Test
    void aValueThatCleanupKeepsFromItsCallerIsDiscarded() {
        runCancelling(
                async(() -> {
                    await(logOutcome(borrowThen(failAfter(1, failure))));
                    await(logOutcome(borrowThen(sleepMs(10))));
                }),
                5);
        assertLog("1 threw failure", "11 threw CancelledError", "11 got null");
        assertThat(pool.available()).isEqualTo(3);
    }

    @Test
    void aTryClosesWhatItsBlockingCallReturnsAfterACancel() {
        runCancelling(async(() -> {
            Task<?> self = currentTask();
            try (AutoCloseable connection = await(toThread(() -> {
                loop.execute(self::cancel);
                String name = outlastInterrupt();
                return (AutoCloseable) () -> log("closed " + name);
            }))) {
                log("used");
            }
        }));
        assertLog("0 closed connection", "0 threw CancelledError");
    }

    @Async
    private Coroutine<String> takeOrElse(AsyncQueue<String> queue) {
        try {
            return waitForMs(queue.take(), 1);
        } catch (TimeoutError none) {
            return result("fallback");
        }
    }

    @Test
    void aValueFromElsewhereDoesNotGoToTheSource() {
        AsyncQueue<String> queue = new AsyncQueue<>();
        loop.run(gatherSettled(gather(takeOrElse(queue), failAfter(5, failure))));
        assertThat(queue.size()).isEqualTo(0);
    }

    private static String outlastInterrupt() {
        while (!Thread.interrupted()) {
            LockSupport.parkNanos(100_000);
        }
        return "connection";
    }

    @Test
    void aCallThatOutlastsItsDeadlineGivesItsValueAndTheDeadlineStillHolds() {
        List<String> got = new ArrayList<>();
        AtomicReference<Timeout> deadline = new AtomicReference<>();
        Coroutine<Void> main = async(() -> {
            try (Timeout timeout = Timeout.after(3600.0)) {
                deadline.set(timeout);
                got.add(await(toThread(() -> {
                    loop.execute(() -> deadline.get().reschedule(Duration.ZERO));
                    return outlastInterrupt();
                })));
                await(sleep(60));
            }
        });
        assertThrows(TimeoutError.class, () -> loop.run(main));
        assertThat(got).containsExactly("connection");
    }

    @Test
    void aPartyWhoseDeadlineFallsAsTheLastOneComesHasPassed() {
        AsyncBarrier barrier = new AsyncBarrier(2);
        loop.run(async(() -> {
            Task<Integer> first = createTask(barrier.arrive());
            await(sleepMs(1));
            await(barrier.arrive());
            first.cancel();
            await(logOutcome(first));
        }));
        assertLog("1 got 0");
    }

    @Test
    void theTickOfACancelledWaitComesNext() {
        loop.run(async(() -> {
            AsyncIterator<Long> ticks = every(Duration.ofMillis(10));
            await(gatherSettled(waitForMs(ticks.next(), 5)));
            await(sleepMs(20));
            log(await(ticks.next()).orElseThrow());
            log(await(ticks.next()).orElseThrow());
        }));
        assertLog("25 1", "30 3");
    }

    @Test
    void eachScopeWhoseDeadlineHasPassedIsExpired() {
        List<Timeout> scopes = new ArrayList<>();
        loop.run(logOutcome(async(() -> {
            try (Timeout outer = Timeout.at(Duration.ofMillis(5));
                    Timeout inner = Timeout.at(Duration.ofMillis(5))) {
                scopes.addAll(List.of(outer, inner));
                await(sleep(9));
            }
        })));
        assertThat(scopes.stream().map(Timeout::expired)).containsExactly(true, true);
        assertLog("5 threw TimeoutError");
    }

    @Test
    void anAbandonedShieldOfATakeLeavesNoTask() {
        AsyncQueue<String> queue = new AsyncQueue<>();
        loop.run(async(() -> {
            await(gatherSettled(waitForMs(shield(queue.take()), 1)));
            assertThat(loop.dumpTasks()).doesNotContain("queue");
            queue.offer("tea");
            assertThat(queue.poll()).isEqualTo("tea");
        }));
    }

    @Test
    void aConsumerOfASharedQueueThatIsNeverEmptyCanBeCancelled() {
        AsyncQueue<Integer> jobs = AsyncQueue.shared(2);
        jobs.offer(0);
        loop.run(logOutcome(waitForMs(
                async(() -> {
                    for (int job : awaitEach(jobs)) {
                        jobs.offer(job + 1);
                    }
                }),
                0)));
        assertLog("0 threw TimeoutError");
        assertThat(jobs.size()).isEqualTo(1);
    }

    @Test
    void callsThatWaitForFuturesDoNotUseUpThePool() {
        int calls = 100;
        CountDownLatch allInside = new CountDownLatch(calls);
        List<Coroutine<Boolean>> reports = new ArrayList<>();
        for (int i = 0; i < calls; i++) {
            reports.add(toThread(() -> {
                allInside.countDown();
                return futureOf(whenOpen(allInside)).get();
            }));
        }
        assertThat(run(gather(reports))).hasSize(calls);
    }

    @Async
    private static Coroutine<Boolean> whenOpen(CountDownLatch latch) {
        while (latch.getCount() > 0) {
            await(sleepMs(1));
        }
        return toThread(() -> true);
    }
}
