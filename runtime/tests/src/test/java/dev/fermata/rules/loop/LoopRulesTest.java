package dev.fermata.rules.loop;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A coroutine runs once, when it is awaited"
 * @see "Semantics: A wrong build fails with advice"
 * @see "Semantics: Tasks switch only when one suspends"
 * @see "Semantics: Tasks and timers take turns in order"
 * @see "Semantics: A loop belongs to one thread"
 * @see "Semantics: A run ends after all its tasks"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
final class LoopRulesTest extends Scenario {
    @Test
    void callingRunsNothingUntilAwaitedRunOrMadeATask() {
        Coroutine<String> awaited = announce("awaited");
        Coroutine<String> spawned = announce("spawned");
        Coroutine<Void> main = async(() -> {
            log("main");
            await(awaited);
            await(createTask(spawned));
        });
        log("made");
        loop.run(main);
        assertLog("0 made", "0 main", "0 awaited", "0 spawned");
    }

    @Test
    void aSecondUseOfACoroutineThrows() {
        loop.run(async(() -> {
            for (Coroutine<?> once : List.of(valueAfter(0, 1), sleep(0), waitFor(sleep(0), 1), gather())) {
                await(once);
                await(logOutcome(once));
                assertThrows(IllegalStateException.class, () -> createTask(once));
            }
        }));
        assertLog(Collections.nCopies(4, "0 threw IllegalStateException").toArray(String[]::new));
    }

    @Test
    void aSecondUseLeavesTheFirstRunning() {
        loop.run(async(() -> {
            Coroutine<String> once = valueAfter(10, "value");
            Task<String> task = createTask(once);
            await(sleepMs(1));
            await(logOutcome(once));
            await(logOutcome(task));
        }));
        assertLog("1 threw IllegalStateException", "10 got value");
    }

    @Test
    void tasksAndPromisesCanBeAwaitedRepeatedly() {
        loop.run(async(() -> {
            Task<String> task = createTask(valueAfter(5, "t"));
            Promise<String> promise = new Promise<>();
            createTask(after(9, () -> promise.complete("p")));
            log(await(task) + await(task) + await(promise) + await(promise));
        }));
        assertLog("9 ttpp");
    }

    @Test
    void aCoroutineRunsAtOnceInTheSameTask() {
        loop.run(async(() -> {
            createTask(announce("other"));
            Task<?> inner = await(async(() -> currentTask()));
            log("same task " + (inner == currentTask()));
            await(sleep(0));
        }));
        assertLog("0 same task true", "0 other");
    }

    @Test
    void awaitingWhatIsFinishedDoesNotSuspend() {
        loop.run(async(() -> {
            Task<String> task = createTask(announce("t"));
            await(task);
            Promise<String> promise = new Promise<>();
            promise.complete("p");
            createTask(announce("other"));
            log(await(task) + await(promise) + await(gather(task, promise)) + await(waitFor(task, 1)));
            await(sleep(0));
        }));
        assertLog("0 t", "0 tp[t, p]t", "0 other");
    }

    @Test
    void tasksStartInOrderAfterTheCreatorSuspends() {
        loop.run(async(() -> {
            createTask(announce("a"));
            createTask(() -> announce("b"));
            log("creator");
            await(sleep(0));
        }));
        assertLog("0 creator", "0 a", "0 b");
    }

    @Test
    void timersFireByDeadlineThenInTheOrderSet() {
        loop.run(gather(
                after(20, () -> log("late")),
                after(10, () -> log("a")),
                after(10, () -> log("b")),
                after(5, () -> log("early")),
                after(10, () -> log("c"))));
        assertLog("5 early", "10 a", "10 b", "10 c", "20 late");
    }

    @Test
    void aBusyTaskNeitherStarvesATimerNorMakesItEarly() {
        long elapsed = Loop.create().run(async(() -> {
            long start = System.nanoTime();
            Task<Void> timer = createTask(sleepMs(5));
            while (!timer.isDone()) {
                await(sleep(0));
            }
            return System.nanoTime() - start;
        }));
        assertThat(elapsed).isAtLeast(5_000_000L);
    }

    @Test
    void anIdleLoopParksItsThread() throws InterruptedException {
        Thread thread = new Thread(() -> assertThrows(KeyboardInterrupt.class, () -> Asyncio.run(sleep(3600.0))));
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
        assertThat(thread.isAlive()).isTrue();
        thread.interrupt();
        thread.join();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -1, Double.NEGATIVE_INFINITY})
    void sleepOfZeroOrLessYieldsOnce(double seconds) {
        loop.run(async(() -> {
            createTask(announce("ahead"));
            createTask(after(0, () -> log("behind")));
            await(sleep(seconds));
            log("main");
            await(sleep(0));
        }));
        assertLog("0 ahead", "0 main", "0 behind");
    }

    @Test
    void nanIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> loop.run(sleep(Double.NaN)));
        assertThrows(IllegalArgumentException.class, () -> loop.run(waitFor(sleep(1), Double.NaN)));
    }

    @Test
    void hugeDurationsWaitForEver() {
        loop.run(async(() -> {
            await(sleep(1));
            List<Task<Void>> sleepers = List.of(
                    createTask(sleep(Double.POSITIVE_INFINITY)),
                    createTask(sleep(1e300)),
                    createTask(sleepMs(Long.MAX_VALUE)),
                    createTask(sleep(Duration.ofNanos(Long.MAX_VALUE - 1))),
                    createTask(sleep(Duration.ofSeconds(Long.MAX_VALUE))));
            await(sleep(Duration.ofDays(100 * 365)));
            assertThat(sleepers.stream().filter(Task::isDone)).isEmpty();
        }));
    }

    @Test
    void secondsAreRoundedToTheNearestNanosecond() {
        loop.run(async(() -> {
            await(sleep(1.4e-9));
            assertThat(loop.time().toNanos()).isEqualTo(1);
            await(sleep(1.6e-9));
            assertThat(loop.time().toNanos()).isEqualTo(3);
        }));
    }

    @Test
    void getEventLoopOutsideARunGivesTheLoopOfTheNextRun() {
        Loop next = getEventLoop();
        assertThat(getEventLoop()).isSameInstanceAs(next);
        assertThat(loop.run(async(() -> getEventLoop()))).isSameInstanceAs(loop);
        assertThat(Asyncio.run(async(() -> getEventLoop()))).isSameInstanceAs(next);
        assertThat(getEventLoop()).isNotSameInstanceAs(next);
    }

    @Test
    void aLoopRunsOnce() {
        loop.run(sleep(0));
        Coroutine<String> spared = announce("spared");
        assertRefused("Loop.create()", () -> loop.run(spared));
        assertThat(Asyncio.run(spared)).isEqualTo("spared");
    }

    @Test
    void runInsideARunningLoopIsRefused() {
        loop.run(async(() -> {
            assertRefused("Use await", () -> Asyncio.run(sleep(0)));
            assertRefused("Use await", () -> Loop.create().run(sleep(0)));
            assertThat(getEventLoop()).isSameInstanceAs(loop);
        }));
    }

    @Test
    void createTaskAndCurrentTaskNeedARunningLoop() {
        assertRefused("Asyncio.run", () -> createTask(sleep(0)));
        assertRefused("Asyncio.run", () -> createTask(() -> sleep(0)));
        assertRefused("Asyncio.run", Asyncio::currentTask);
    }

    @Test
    void aTaskCannotAwaitItself() {
        loop.run(async(() -> {
            await(logOutcome(currentTask()));
            await(logOutcome(waitFor(currentTask(), 1)));
            await(logOutcome(gather(announce("never"), currentTask())));
            await(sleep(0));
        }));
        assertLog(Collections.nCopies(3, "0 threw IllegalStateException").toArray(String[]::new));
    }

    @Test
    void aForeignThreadCannotTouchATaskOrPromise() {
        Promise<String> promise = new Promise<>();
        loop.run(async(() -> {
            Task<String> task = createTask(awaiting(promise));
            await(sleep(0));
            onAnotherThread(() -> {
                assertRefused("own tasks", task::cancel);
                assertRefused("own tasks", task::isDone);
                assertRefused("own tasks", () -> task.whenDone(outcome -> log("never")));
                assertRefused("own tasks", () -> promise.complete("foreign"));
                assertRefused("own tasks", promise::cancel);
                assertRefused("own tasks", () -> Asyncio.run(promise));
            });
            promise.complete("own");
            await(logOutcome(task));
        }));
        assertLog("0 got own");
    }

    @Test
    void aPromiseBelongsToTheLoopThatFirstUsesIt() {
        Promise<String> promise = new Promise<>();
        loop.run(async(() -> promise.isDone()));
        assertRefused("has ended", () -> Asyncio.run(promise));
    }

    @Test
    void leftoverTasksAreCancelledInCreationOrderAndAwaited() {
        String value = loop.run(async(() -> {
            createTask(tidy("a", 10));
            createTask(tidy("b", 10));
            await(sleepMs(1));
            createTask(announce("never started"));
            return "value";
        }));
        assertThat(value).isEqualTo("value");
        assertLog("11 a cleaned up", "11 b cleaned up");
    }

    @Test
    void tasksMadeDuringTheCleanupGoInTheNextRoundAndThenMainsFailureIsThrown() {
        Coroutine<String> main = async(() -> {
            createTask(async(() -> {
                try {
                    await(sleep(60));
                } finally {
                    createTask(tidy("spawned", 5));
                    await(sleepMs(10));
                }
            }));
            return await(failAfter(1, failure));
        });
        assertThat(assertThrows(IOException.class, () -> loop.run(main))).isSameInstanceAs(failure);
        assertLog("16 spawned cleaned up");
    }

    @Test
    void tasksThatAwaitEachOtherStillEnd() {
        List<Task<?>> ring = new ArrayList<>();
        loop.run(async(() -> {
            ring.add(createTask(async(() -> await(ring.get(1)))));
            ring.add(createTask(async(() -> await(gather(ring.get(0))))));
            await(sleep(1));
        }));
        assertThat(ring.stream().map(Task::isCancelled)).containsExactly(true, true);
    }

    @Test
    void awaitAndAsyncThatWereNotRewrittenNameTheBuildStep() {
        assertRefused("stale classes", () -> callUnprocessed("await", Awaitable.class));
        assertRefused("annotationProcessorPaths", () -> callUnprocessed("await", Awaitable.class));
        assertRefused("annotationProcessorPaths", () -> callUnprocessed("await", Awaitable.class, Class.class));
        assertRefused("fermata-processor", () -> callUnprocessed("async", Callable.class));
        assertRefused("fermata-processor", () -> callUnprocessed("async", Block.class));
    }

    @Test
    void virtualTimeWithNothingToJumpToThrowsTheTaskDumpAfterTheCleanup() {
        Coroutine<Void> main = async(() -> {
            currentTask().named("stuck");
            try {
                await(awaiting(new Promise<String>()));
            } finally {
                log("cleaned up");
            }
        });
        String message =
                assertThrows(IllegalStateException.class, () -> loop.run(main)).getMessage();
        assertThat(message)
                .containsMatch("stuck .*\n\tat .*awaiting\\(Scenario.java:\\d+\\)\n\tat .*LoopRulesTest.java");
        assertLog("0 cleaned up");
    }

    private static void assertRefused(String advice, Block misuse) {
        assertThat(assertThrows(IllegalStateException.class, misuse::run))
                .hasMessageThat()
                .contains(advice);
    }

    private static void callUnprocessed(String name, Class<?>... parameters) throws ReflectiveOperationException {
        try {
            Asyncio.class.getMethod(name, parameters).invoke(null, new Object[parameters.length]);
        } catch (InvocationTargetException e) {
            throw unchecked(e.getCause());
        }
    }

    private static void onAnotherThread(Runnable action) throws InterruptedException, ExecutionException {
        FutureTask<Void> call = new FutureTask<>(action, null);
        new Thread(call).start();
        call.get();
    }
}
