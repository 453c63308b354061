package dev.fermata.rules.scope;

import static dev.fermata.Asyncio.asCompletedTasks;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.every;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.sleepUntil;
import static dev.fermata.Asyncio.waitAll;
import static dev.fermata.Asyncio.waitAny;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.Asyncio.zip;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Waits for tasks, ticks, and the other waits that lean on the loop's time.
 *
 * @see "Semantics: A Timeout puts a deadline on a block"
 * @see "Semantics: Ticks don't drift"
 * @see "Semantics: A race ends as its first child does"
 * @see "Semantics: waitAny and waitAll only watch"
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: A value is received or discarded, once"
 */
final class WaitRulesTest extends Scenario {
    private static Duration ms(long millis) {
        return Duration.ofMillis(millis);
    }

    private static Task<String> named(String name, long ms) {
        return createTask(valueAfter(ms, name)).named(name);
    }

    @Test
    void theTasksAreSplitInTheOrderGivenAndLeftRunning() {
        loop.run(async(() -> {
            List<Task<String>> tasks = List.of(named("c", 30), named("b", 20), named("a", 10));
            log(await(waitAny(tasks, ms(5))));
            log(await(waitAny(tasks)));
            log(await(waitAny(tasks)));
            log(await(waitAll(tasks, ms(15))));
            log(await(waitAll(tasks)));
            log(await(waitAny(List.<Task<String>>of())));
        }));
        assertLog(
                "5 Split[done=[], pending=[c, b, a]]",
                "10 Split[done=[a], pending=[c, b]]",
                "10 Split[done=[a], pending=[c, b]]",
                "25 Split[done=[b, a], pending=[c]]",
                "30 Split[done=[c, b, a], pending=[]]",
                "30 Split[done=[], pending=[]]");
    }

    @Test
    void aFailureInDoneThatIsLookedAtIsNotReportedAndACancelledTaskIsDone() {
        loop.run(async(() -> {
            Task<String> bad = createTask(failAfter(10, failure));
            Task<String> cancelled = named("cancelled", 99);
            createTask(after(20, cancelled::cancel));
            log(await(waitAll(List.of(bad, cancelled, bad))).done().size());
            System.gc();
            await(sleepMs(10));
            await(logOutcome(bad));
        }));
        assertLog("20 2", "30 threw failure");
    }

    @Test
    void aCancelledCallerLeavesTheTasksAndHasTheirFailuresReported() {
        loop.run(async(() -> {
            Task<String> slow = named("slow", 50);
            List<Task<String>> tasks = List.of(createTask(failAfter(10, failure)), slow);
            createTask(waitAll(tasks)).cancel();
            await(logOutcome(waitForMs(waitAll(tasks), 20)));
            await(logOutcome(slow));
        }));
        assertLog("20 threw TimeoutError", "20 reported failure", "50 got slow");
    }

    @Test
    @SuppressWarnings("ReachabilityFenceUsage") // Nothing is checked after a failure.
    void aFailureThatAnotherWaitHandsOverIsReportedOnlyAtTheEnd() {
        loop.run(async(() -> {
            List<Task<String>> tasks = List.of(createTask(failAfter(10, failure)), named("slow", 50));
            createTask(logOutcome(waitForMs(waitAll(tasks), 20)));
            await(waitAll(tasks));
            await(sleepMs(10));
            Reference.reachabilityFence(tasks);
        }));
        assertLog("20 threw TimeoutError", "60 reported failure");
    }

    @Test
    void aFailureInPendingOrInASplitThatIsDroppedIsReported() {
        loop.run(async(() -> {
            await(waitAny(List.of(named("a", 5), createTask(failAfter(10, failure)))));
            Task<String> bad = createTask(failAfter(15, new IOException("dropped")));
            await(logOutcome(waitForMs(gather(waitAny(List.of(bad)), sleep(9)), 25)));
        }));
        assertLog("10 reported failure", "30 reported dropped", "30 threw TimeoutError");
    }

    @Test
    void ticksDoNotDriftAndLateOnesAreSkipped() {
        loop.run(async(() -> {
            AsyncIterator<Long> ticks = every(ms(100));
            await(sleepMs(30));
            for (long work : new long[] {40, 250, 100, 0}) {
                log(await(ticks.next()).orElseThrow());
                await(sleepMs(work));
            }
        }));
        assertLog("130 1", "230 2", "530 5", "630 6");
    }

    @Test
    void aCancelledNextLeavesItUsableAndTwoConsumersShareIt() {
        loop.run(async(() -> {
            AsyncIterator<Long> ticks = every(ms(100));
            await(logOutcome(waitForMs(ticks.next(), 60)));
            await(logOutcome(gather(ticks.next(), ticks.next())));
        }));
        assertLog("60 threw TimeoutError", "200 got [Optional[1], Optional[2]]");
        assertThrows(IllegalArgumentException.class, () -> every(Duration.ZERO));
    }

    @Test
    void aHugePeriodWaitsForEver() {
        loop.run(async(() -> {
            await(sleepMs(1));
            await(logOutcome(waitForMs(every(Duration.ofSeconds(Long.MAX_VALUE)).next(), 9)));
        }));
        assertLog("10 threw TimeoutError");
    }

    @Test
    void deadlinesByTheLoopsTime() {
        loop.run(async(() -> {
            Coroutine<Void> madeEarly = sleepUntil(ms(100));
            await(sleepMs(40));
            await(madeEarly);
            await(sleepUntil(ms(50)));
            Timeout deadline = Timeout.at(ms(150));
            try (deadline) {
                log(deadline.expired());
                await(sleep(9));
            } catch (TimeoutError e) {
                log(deadline.expired());
            }
        }));
        assertLog("100 false", "150 true");
    }

    @Test
    void zipJoinsTwoValuesOrGivesThemBack() {
        AsyncLock lock = new AsyncLock();
        loop.run(async(() -> {
            log(await(zip(valueAfter(20, "ab"), valueAfter(10, 2), String::repeat)));
            await(logOutcome(zip(lock.acquire(), failAfter(10, failure), (permit, text) -> text)));
            Task<String> inner = named("inner", 99);
            createTask(zip(inner, done(), (text, nothing) -> text)).cancel();
            await(logOutcome(inner));
            log(lock.isLocked());
        }));
        assertLog("20 abab", "30 threw failure", "30 threw CancelledError", "30 false");
    }

    @Test
    void asCompletedTasksNamesEachTaskAndLeavesItsFailureToTheCaller() {
        loop.run(async(() -> {
            Task<Void> bad = createTask(async(() -> {
                await(failAfter(10, failure));
            }));
            Task<Void> left = createTask(sleep(9));
            for (Task<Void> task : awaitEach(
                    asCompletedTasks(List.of(createTask(sleepMs(20)).named("quiet"), bad.named("bad"), left)))) {
                log(task);
                if (!task.equals(bad)) {
                    break;
                }
            }
            log(left.isCancelled());
        }));
        assertLog("10 bad", "20 quiet", "20 true");
    }
}
