package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What would block or spin for ever, and says so instead.
 *
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A run ends after all its tasks"
 */
final class DeadlockRulesTest extends Scenario {
    private static void assertRefusesToBlock(CompletableFuture<?> future) {
        for (Executable wait : List.<Executable>of(future::join, future::get, () -> future.get(1, TimeUnit.HOURS))) {
            assertThat(assertThrows(IllegalStateException.class, wait))
                    .hasMessageThat()
                    .contains("await");
        }
    }

    @Test
    @SuppressWarnings("blocking-call")
    void aTaskCannotBlockOnAFutureOfItsOwnLoopUntilThatIsFinished() {
        loop.run(async(() -> {
            for (CompletableFuture<String> future :
                    List.of(futureOf(valueAfter(5, "called")), loop.submit(valueAfter(5, "submitted")))) {
                assertRefusesToBlock(future);
                createTask(after(10, () -> log(future.join())));
            }
            await(sleepMs(20));
        }));
        assertLog("10 called", "10 submitted");
    }

    @Test
    void aHostsThreadCannotBlockOnItsLoop() throws Exception {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        try {
            Loop hosted = Loop.on(host);
            CompletableFuture<Void> pending = hosted.submit(sleep(3600.0));
            hosted.submit(sleep(0)).join();
            host.submit(() -> assertRefusesToBlock(pending)).get();
            host.submit(() -> assertRefusesToBlock(hosted.shutdown())).get();
            hosted.shutdown().join();
        } finally {
            host.shutdownNow();
        }
    }

    @Test
    void theSharedLoopCannotBlockOnItself() {
        CompletableFuture<String> outer = futureOf(async(() -> {
            CompletableFuture<String> inner = futureOf(valueAfter(1, "inner"));
            assertRefusesToBlock(inner);
            return await(inner);
        }));
        assertThat(outer.join()).isEqualTo("inner");
    }

    @Async
    private static Coroutine<Void> respawning() {
        try {
            return sleep(3600.0);
        } finally {
            createTask(respawning());
            // The successor gets to start, or a cancel would end it without running its finally.
            await(sleep(0));
        }
    }

    private static void supervise() {
        createTask(sleep(3600.0)).whenDone(outcome -> supervise());
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "whenDone"})
    void aShutdownThatKeepsMeetingNewTasksEndsWithAReport(String restartedIn) {
        loop.setExceptionHandler((source, context) -> reports.add(context));
        String value = loop.run(async(() -> {
            if (restartedIn.equals("finally")) {
                createTask(respawning());
            } else {
                supervise();
            }
            return await(valueAfter(5, "main's"));
        }));
        assertThat(value).isEqualTo("main's");
        assertThat(reports).isNotEmpty();
    }

    @Test
    void aPromiseCompletedFromAnotherThreadDeliversOrThrows() {
        loop.run(async(() -> {
            for (int round = 0; round < 3_000; round++) {
                Promise<String> promise = new Promise<>();
                AtomicBoolean completerIsRunning = new AtomicBoolean();
                Task<Boolean> completer = createTask(toThread(() -> {
                    completerIsRunning.set(true);
                    return promise.complete("delivered");
                }));
                Task<String> waiter = createTask(async(() -> {
                    while (!completerIsRunning.get()) {
                        Thread.onSpinWait();
                    }
                    return await(promise);
                }));
                try {
                    assertThat(await(completer)).isTrue();
                    assertThat(await(waiter)).isEqualTo("delivered");
                } catch (IllegalStateException refused) {
                    promise.complete("refused");
                    assertThat(await(waiter)).isEqualTo("refused");
                }
            }
        }));
        assertLog();
    }
}
