package dev.fermata.rules.inspect;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Task dumps and the report of slow steps. */
final class InspectionTest extends Scenario {
    @Async
    private Coroutine<String> dumpFromInside() {
        await(sleepMs(1));
        return result(loop.dumpTasks());
    }

    @Test
    void aDumpShowsEachTasksChainOfAwaits() {
        String dump = loop.run(async(() -> {
            createTask(awaiting(tidy("a", 0))).named("worker");
            return await(awaiting(dumpFromInside()));
        }));
        assertThat(dump).containsMatch("(?s)^Task-1 \\(running, .*dumpFromInside\\(.*\\.awaiting\\(.*\nworker ");
        assertThat(dump).containsMatch("worker .*\n\tat .*tidy\\(Scenario.java:\\d+\\)\n\tat .*awaiting\\(.*\n$");
        assertThat(loop.dumpTasks()).isEmpty();
    }

    @Test
    @SuppressWarnings("blocking-call")
    void anotherThreadGetsADumpEvenOfABlockedLoop() {
        loop.run(async(() -> {
            log(await(toThread(loop::dumpTasks)).contains("InspectionTest.java"));
            log(CompletableFuture.supplyAsync(loop::dumpTasks).join().contains("CompletableFuture.join"));
        }));
        assertLog("0 true", "0 true");
    }

    @Async
    private static Coroutine<Void> hog() {
        await(sleep(0));
        long start = System.nanoTime();
        while (System.nanoTime() - start < 110_000_000) {
            Thread.onSpinWait();
        }
        return sleep(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSlowStepIsReportedOnlyInDebugMode(boolean debug) {
        System.setProperty("fermata.debug", String.valueOf(debug));
        Loop watched = Loop.create();
        System.clearProperty("fermata.debug");
        watched.setExceptionHandler((source, context) -> reports.add(context));

        watched.run(hog());

        // A busy machine can make other steps slow as well.
        reports.removeIf(report -> !report.message()
                .matches(
                        "Task-1 held the loop for \\d+ ms between .*hog\\(InspectionTest.java:\\d+\\) and .*hog\\(.*"));
        assertThat(reports.isEmpty()).isEqualTo(!debug);
        for (ExceptionContext report : reports) {
            assertThat(report.exception()).isEmpty();
            assertThat(report.task()).isPresent();
        }
    }
}
