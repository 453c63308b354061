package dev.fermata.rules.sync;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.rules.support.OtherLoop.get;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.OtherLoop;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Locks and semaphores that several loops share.
 *
 * @see "Semantics: A dump shows what each task waits for"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
final class SharedPermitRulesTest extends Scenario {
    private final OtherLoop first = new OtherLoop();
    private final OtherLoop second = new OtherLoop();
    private final AsyncSemaphore one = AsyncSemaphore.shared(1);
    private final List<Integer> served = new CopyOnWriteArrayList<>();

    @AfterEach
    void endLoops() {
        first.close();
        second.close();
    }

    @Async
    private Coroutine<Void> pass(AsyncSemaphore semaphore, int id) {
        Permit permit = await(semaphore.acquire());
        served.add(id);
        permit.close();
        return done();
    }

    @Test
    void waitersOfSeveralLoopsAreServedInOrderOfArrival() {
        Permit held = Asyncio.run(one.acquire());
        var waiters = IntStream.range(0, 6)
                .mapToObj(id -> (id % 3 == 0 ? first : second).start(pass(one, id)))
                .toList();
        held.close();
        waiters.forEach(OtherLoop::get);
        assertThat(served).containsExactly(0, 1, 2, 3, 4, 5).inOrder();
        assertThat(one.available()).isEqualTo(1);
    }

    @Test
    void aWaiterThatIsCancelledAfterItsTurnHasComePassesThePermitOn() {
        Permit held = Asyncio.run(one.acquire());
        Future<Void> cancelled = first.start(pass(one, 0));
        Future<Void> next = second.start(pass(one, 1));
        first.stall();
        held.close();
        cancelled.cancel(true);
        first.resume();
        get(next);
        assertThat(served).containsExactly(1);
        assertThat(one.available()).isEqualTo(1);
    }

    @Test
    void aWaiterWhoseLoopIsAbandonedAfterItsTurnHasComePassesThePermitOn() {
        Permit held = Asyncio.run(one.acquire());
        var unused = first.start(pass(one, 0));
        Future<Void> next = second.start(pass(one, 1));
        first.stall();
        held.close();
        first.host.shutdownNow();
        get(next);
        assertThat(served).containsExactly(1);
    }

    @Test
    void theWaitersOfALoopThatShutsDownLeaveTheLine() {
        Permit held = Asyncio.run(one.acquire());
        var unused = List.of(first.start(pass(one, 0)), first.start(pass(one, 1)));
        Future<Void> next = second.start(pass(one, 2));
        get(first.loop.shutdown());
        held.close();
        get(next);
        assertThat(served).containsExactly(2);
        assertThat(one.available()).isEqualTo(1);
    }

    @Test
    void aPermitPassesThroughAnyNumberOfLoopsThatHaveLostTheirHost() {
        Permit held = Asyncio.run(one.acquire());
        AtomicBoolean lost = new AtomicBoolean();
        // It never terminates, so a loop only learns of its end on being woken.
        ScheduledThreadPoolExecutor host = new ScheduledThreadPoolExecutor(1) {
            @Override
            public boolean isShutdown() {
                return lost.get();
            }
        };
        try {
            List<CompletableFuture<Void>> stranded = new ArrayList<>();
            for (int i = 0; i < 2000; i++) {
                stranded.add(Loop.on(host).submit(pass(one, 0)));
                get(host.submit(() -> null));
                get(host.submit(() -> null));
            }
            Future<Void> next = second.start(pass(one, 1));
            lost.set(true);
            held.close();
            get(next);
            assertThat(served).containsExactly(1);
            stranded.forEach(future -> assertThrows(RejectedExecutionException.class, () -> get(future)));
        } finally {
            host.shutdownNow();
        }
    }

    @Test
    void aReleaseByTheHostsOwnCodeServesALongLineWithoutRecursing() {
        Permit held = Asyncio.run(one.acquire());
        var waiters = IntStream.range(0, 5000)
                .mapToObj(id -> first.loop.submit(pass(one, id)))
                .toList();
        first.flush();
        get(first.host.submit(held::close));
        waiters.forEach(OtherLoop::get);
        assertThat(served).hasSize(5000);
        assertThat(served).isInStrictOrder();
    }

    @Test
    void aHostIsWokenOutsideTheMonitor() {
        AtomicBoolean probing = new AtomicBoolean();
        CompletableFuture<Integer> seenByAnotherThread = new CompletableFuture<>();
        ScheduledThreadPoolExecutor host = new ScheduledThreadPoolExecutor(1) {
            @Override
            public void execute(Runnable turn) {
                if (probing.getAndSet(false)) {
                    seenByAnotherThread.complete(get(second.host.submit(one::available)));
                }
                super.execute(turn);
            }
        };
        try {
            Permit held = Asyncio.run(one.acquire());
            Future<Void> waiter = Loop.on(host).submit(pass(one, 0));
            get(host.submit(() -> null));
            get(host.submit(() -> null));
            probing.set(true);
            held.close();
            get(waiter);
            assertThat(seenByAnotherThread.getNow(-1)).isEqualTo(0);
        } finally {
            host.shutdownNow();
        }
    }

    @Test
    void aNewcomerGoesAfterAWaiterOfAnotherLoopThatHasYetToRun() {
        AsyncSemaphore two = AsyncSemaphore.shared(2);
        List<Permit> held = Asyncio.run(gather(two.acquire(), two.acquire()));
        Future<Permit> woken = first.start(two.acquire());
        first.stall();
        held.forEach(Permit::close);
        Future<Permit> newcomer = second.start(two.acquire());
        assertThat(newcomer.isDone()).isFalse();
        first.resume();
        get(woken);
        get(newcomer);
        assertThat(two.available()).isEqualTo(0);
    }

    @Test
    void aGatherThatTimesOutReleasesTheSharedLockThatItHad() {
        AsyncLock free = AsyncLock.shared();
        AsyncLock taken = AsyncLock.shared();
        get(first.start(taken.acquire()));
        loop.run(logOutcome(waitForMs(gather(free.acquire(), taken.acquire()), 5)));
        assertLog("5 threw TimeoutError");
        assertThat(free.isLocked()).isFalse();
        assertThat(taken.isLocked()).isTrue();
    }

    @Test
    void aWaitCountsAsAStageUntilItEnds() {
        Permit held = Asyncio.run(one.acquire());
        Thread runner = Thread.currentThread();
        Coroutine<Void> releaseOnceIdle = async(() -> {
            while (runner.getState() != Thread.State.WAITING) {
                await(sleepMs(1));
            }
            held.close();
        });
        var deadlock = assertThrows(
                IllegalStateException.class,
                () -> loop.run(async(() -> {
                    await(logOutcome(waitForMs(one.acquire(), 5)));
                    var unused = first.loop.submit(releaseOnceIdle);
                    await(one.acquire());
                    log("acquired");
                    await(new AsyncSemaphore(0).acquire());
                })));
        assertThat(deadlock).hasMessageThat().startsWith("Deadlock");
        assertLog("5 threw TimeoutError", "5 acquired");
    }

    @Test
    void aDumpNamesTheHolderAndItsThread() {
        AsyncLock lock = AsyncLock.shared();
        String thread = get(first.start(async(() -> {
            currentTask().named("writer");
            await(lock.acquire());
            return Thread.currentThread().getName();
        })));
        var unused = List.of(
                second.start(lock.acquire()),
                second.start(AsyncSemaphore.shared(0).acquire()));
        String dump = second.loop.dumpTasks();
        assertThat(dump).contains("waiting for a lock held by writer on thread \"" + thread + "\"");
        assertThat(dump).contains("waiting for a permit of a semaphore");
    }

    @Test
    void aPlainOneOnASecondLoopNamesTheSharedOnes() {
        AsyncLock plain = new AsyncLock();
        get(first.start(plain.acquire())).close();
        assertThat(assertThrows(IllegalStateException.class, () -> get(second.start(plain.acquire()))))
                .hasMessageThat()
                .contains("AsyncLock.shared()");
        get(first.loop.shutdown());
        assertThat(assertThrows(IllegalStateException.class, () -> get(second.start(plain.acquire()))))
                .hasMessageThat()
                .contains("AsyncLock.shared()");
    }

    @Test
    void aPlainSemaphoreOnASecondLoopNamesTheSharedOne() {
        AsyncSemaphore plain = new AsyncSemaphore(2);
        get(first.start(plain.acquire()));
        assertThat(assertThrows(IllegalStateException.class, () -> get(second.start(plain.acquire()))))
                .hasMessageThat()
                .contains("AsyncSemaphore.shared(n)");
    }

    @Test
    void aNegativeCountIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> AsyncSemaphore.shared(-1));
    }
}
