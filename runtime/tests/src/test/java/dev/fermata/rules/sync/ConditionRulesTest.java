package dev.fermata.rules.sync;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncCondition;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Conditions.
 *
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: Conditions and barriers survive a cancel"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
final class ConditionRulesTest extends Scenario {
    private AsyncLock lock = new AsyncLock();
    private AsyncCondition stocked = lock.newCondition();
    private int stock;

    @Async
    private Coroutine<Void> buy(String name) {
        try (Permit held = await(lock.acquire())) {
            try {
                await(stocked.waitUntil(() -> stock > 0));
                stock--;
                log(name + " bought");
            } catch (CancelledError cancel) {
                log(name + " left, locked " + lock.isLocked());
                throw cancel;
            }
        }
        return done();
    }

    @Async
    private Coroutine<Void> deliver(Runnable signal, long holdMs) {
        try (Permit held = await(lock.acquire())) {
            stock++;
            signal.run();
            return sleepMs(holdMs);
        }
    }

    @Test
    void signalsGoInOrderOfArrivalAndAFailedTestWaitsOn() {
        loop.run(async(() -> {
            List.of("a", "b", "c").forEach(name -> createTask(buy(name)));
            await(sleepMs(10));
            log(lock.isLocked());
            await(deliver(stocked::signal, 10));
            await(deliver(stocked::signalAll, 10));
            await(sleepMs(10));
        }));
        assertLog("10 false", "20 a bought", "30 b bought", "40 c left, locked true");
    }

    @Test
    void theLockIsHeldAgainHoweverOftenItIsCancelled() {
        loop.run(async(() -> {
            Task<Void> buyer = createTask(buy("a"));
            await(sleep(0));
            for (long time = 1; time <= 3; time++) {
                createTask(after(time, buyer::cancel));
            }
            await(deliver(() -> {}, 10));
            await(logOutcome(buyer));
            log(lock.isLocked());
        }));
        assertLog("10 a left, locked true", "10 threw CancelledError", "10 false");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCancelDoesNotUseASignalUp(boolean beforeItRuns) {
        loop.run(async(() -> {
            Task<Void> first = createTask(buy("a"));
            Task<Void> second = createTask(buy("b"));
            await(sleep(0));
            Runnable cancel = beforeItRuns ? first::cancel : () -> createTask(after(5, first::cancel));
            await(deliver(
                    () -> {
                        stocked.signal();
                        cancel.run();
                    },
                    10));
            await(second);
        }));
        assertLog("10 a left, locked true", "10 b bought");
    }

    @Test
    void misuseThrowsAndLeavesTheLockFree() {
        loop.run(async(() -> {
            await(logOutcome(stocked.waitUntil(() -> true)));
            Task<Void> outlivesThePermit;
            try (Permit held = await(lock.acquire())) {
                await(logOutcome(createTask(stocked.waitUntil(() -> false))));
                await(logOutcome(race(stocked.waitUntil(() -> false), sleep(0))));
            }
            try (Permit held = await(createTask(lock.acquire()))) {
                outlivesThePermit = createTask(stocked.waitUntil(() -> stock > 0));
                await(sleep(0));
            }
            await(deliver(stocked::signal, 0));
            await(logOutcome(outlivesThePermit));
            await(deliver(() -> log(lock.isLocked()), 0));
            log(lock.isLocked());
        }));
        assertLog(
                "0 threw IllegalStateException",
                "0 threw IllegalStateException",
                "0 got null",
                "0 threw IllegalStateException",
                "0 true",
                "0 false");
    }

    @Test
    void aSignalThatNeverComesIsADeadlock() {
        assertThat(assertThrows(IllegalStateException.class, () -> loop.run(buy("a"))))
                .hasMessageThat()
                .contains("a signal of a condition");
    }

    @Async
    private Coroutine<Void> takeTurns(int parity) {
        for (int round = 0; round < 2_000; round++) {
            try (Permit held = await(lock.acquire())) {
                await(stocked.waitUntil(() -> stock % 2 == parity));
                stock++;
                stocked.signal();
            }
        }
        return done();
    }

    @Test
    void theConditionOfASharedLockLosesNoSignalAcrossLoops() {
        lock = AsyncLock.shared();
        stocked = lock.newCondition();
        LoopGroup group = LoopGroup.create(2);
        loop.run(gather(group.next().call(takeTurns(0)), group.next().call(takeTurns(1))));
        group.shutdown().join();
        assertThat(stock).isEqualTo(4_000);
    }
}
