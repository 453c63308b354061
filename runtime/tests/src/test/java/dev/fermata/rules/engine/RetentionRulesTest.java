package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a running loop lets go of. {@link LimitsTest} has the cases that need a small heap.
 *
 * @see "Semantics: An idle loop keeps nothing"
 * @see "Semantics: A failure that nobody awaits is reported"
 */
final class RetentionRulesTest extends Scenario {
    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void finishedTimeoutsLeaveNoAlarmsOnTheHost(int deadlineStep) {
        ScheduledThreadPoolExecutor host = new ScheduledThreadPoolExecutor(1);
        try {
            Loop hosted = Loop.on(host);
            for (int i = 0; i < 2_000; i++) {
                // The callback makes the loop go idle, which is when it needs an alarm.
                Coroutine<Void> idle = suspend(waiting -> host.execute(() -> waiting.resume(null)));
                hosted.submit(waitFor(idle, 100_000 + i * deadlineStep)).join();
            }
            assertThat(host.getQueue().size()).isLessThan(100);
            hosted.shutdown().join();
        } finally {
            host.shutdownNow();
        }
    }

    @Test
    void aFailedPromiseIsReportedOnceNobodyCanReachIt() {
        Promise<String> reachable = new Promise<>();
        loop.run(async(() -> {
            reachable.fail(new IOException("awaited in the end"));
            new Promise<String>().fail(failure);
            for (int i = 0; i < 100 && reports.isEmpty(); i++) {
                await(toThread(System::gc));
                await(sleepMs(1));
            }
            assertThat(reports).hasSize(1);
            await(gatherSettled(reachable));
        }));
        assertThat(reports.stream().map(report -> report.exception().orElseThrow()))
                .containsExactly(failure);
    }
}
