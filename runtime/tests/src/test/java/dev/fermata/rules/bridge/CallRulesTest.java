package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A call runs work on another loop"
 * @see "Semantics: A loop survives its tasks"
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A cancel strikes at the next await"
 * @see "Semantics: A further cancel interrupts cleanup"
 * @see "Semantics: A cancel hides no failure"
 * @see "Semantics: A value is received or discarded, once"
 */
final class CallRulesTest extends Scenario {
    private final LoopGroup group = LoopGroup.create(2);
    private final Loop other = group.next();

    @AfterEach
    void shutDown() throws Exception {
        group.shutdown().get();
    }

    @Test
    void aGroupHandsOutItsLoopsInTurnAndEachHasADaemonThread() {
        assertThat(List.of(other, group.next())).isEqualTo(group.loops());
        List<Thread> threads =
                loop.run(gather(group.next().call(thread()), group.next().call(thread())));
        assertThat(threads).containsNoDuplicates();
        assertThat(threads.stream().allMatch(Thread::isDaemon)).isTrue();
        assertThat(other.dumpTasks()).isEmpty();
        assertThrows(IllegalArgumentException.class, () -> LoopGroup.create(0));
    }

    @Async
    private static Coroutine<Thread> thread() {
        return result(Thread.currentThread());
    }

    @Test
    void joiningAGroupsShutdownOnOneOfItsLoopsThrows() throws Exception {
        CompletableFuture<Throwable> thrown = new CompletableFuture<>();
        group.next()
                .execute(() -> thrown.complete(
                        assertThrows(Throwable.class, () -> group.shutdown().join())));
        assertThat(thrown.get()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aCallIsLazyAndThrowsTheFailureItself() {
        loop.run(async(() -> {
            Coroutine<String> call = loop.call(announce("ran"));
            await(sleepMs(10));
            await(logOutcome(call));
            await(logOutcome(other.call(failAtOnce(failure))));
        }));
        assertLog("10 ran", "10 got ran", "10 threw failure");
    }

    @Test
    void theCallerGetsACancelAfterTheCleanup() {
        runCancelling(loop.call(tidy("work", 5)), 10);
        assertLog("15 work cleaned up", "15 threw CancelledError");
    }

    @Test
    void aSwallowedCancelStillReachesTheCaller() {
        runCancelling(loop.call(Asyncio.from(stubborn(5), value -> log("discarded " + value))), 10);
        assertLog("15 discarded survived", "15 threw CancelledError");
    }

    @Test
    void aSecondCancelInterruptsTheCleanup() {
        runCancelling(loop.call(tidy("work", 50)), 10, 20);
        assertLog("20 threw CancelledError");
    }

    @Test
    void aFailureOfCancelledWorkIsReported() {
        runCancelling(loop.call(messy(5, failure)), 10);
        assertLog("15 reported failure", "15 threw CancelledError");
    }

    @Test
    void aCallThatIsCancelledBeforeItStartsNeverRuns() {
        loop.run(async(() -> {
            Task<String> task = createTask(other.call(announce("ran")));
            task.cancel();
            await(logOutcome(task));
        }));
        assertLog("0 threw CancelledError");
    }

    @Test
    void aValueThatIsNotPassedOnGoesBackOnItsOwnLoop() {
        AsyncQueue<String> queue = new AsyncQueue<>();
        loop.run(async(() -> {
            await(other.call(queue.put("item")));
            Coroutine<String> failsOnceTaken = async(() -> {
                await(other.call(sleep(0)));
                throw failure;
            });
            await(gatherSettled(gather(other.call(queue.take()), failsOnceTaken)));
            await(logOutcome(other.call(queue.take())));
        }));
        assertLog("0 got item");
    }

    @Test
    void aLoopThatHasEndedRejectsIt() throws Exception {
        other.shutdown().get();
        loop.run(logOutcome(other.call(announce("ran"))));
        assertLog("0 threw RejectedExecutionException");
    }

    @Test
    void aCallEndsWhenItsLoopLosesItsHost() {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        Coroutine<Void> work = async(() -> {
            host.shutdown();
            await(sleep(3600.0));
        });
        loop.run(logOutcome(Loop.on(host).call(work)));
        assertLog("0 threw RejectedExecutionException");
    }

    @Test
    void noValueIsLostWhereverTheCancelFalls() {
        AtomicInteger open = new AtomicInteger();
        Random random = new Random(1);
        Asyncio.run(async(() -> {
            for (int i = 0; i < 5000; i++) {
                Task<Integer> task = createTask(
                        other.call(Asyncio.from(async(() -> open.incrementAndGet()), value -> open.decrementAndGet())));
                for (int turns = random.nextInt(200); turns > 0; turns--) {
                    await(sleep(0));
                }
                task.cancel();
                if (await(gatherSettled(task)).get(0) instanceof Outcome.Success) {
                    open.decrementAndGet();
                }
            }
            await(other.call(done()));
        }));
        assertThat(open.get()).isEqualTo(0);
    }
}
