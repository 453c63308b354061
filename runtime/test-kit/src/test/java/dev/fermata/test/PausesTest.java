package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Pauses make timers and tasks late"
 */
@SuppressWarnings("try")
final class PausesTest {
    private static final Simulation PAUSING = Simulation.create().pauses(Duration.ofMillis(5));

    private static long now() {
        return getEventLoop().time().toNanos();
    }

    @Async
    private static Coroutine<Void> tick(LongSummaryStatistics lateness) {
        for (int i = 0; i < 5; i++) {
            long due = now() + 1_000_000;
            await(sleepMs(1));
            lateness.accept(now() - due);
        }
        return done();
    }

    @Test
    void nothingIsLaterThanTheLongestPause_howeverPausesCombine() {
        LongSummaryStatistics lateness = new LongSummaryStatistics();
        PAUSING.explore(world -> gather(world.host("a", gather(tick(lateness), tick(lateness))), tick(lateness)));

        assertThat(lateness.getMin()).isEqualTo(0);
        assertThat(lateness.getMax()).isEqualTo(5_000_000);
    }

    private static Set<String> winners(Simulation simulation, long workMillis) {
        Set<String> winners = new HashSet<>();
        simulation.explore(world -> async(() -> {
            try (var deadline = Timeout.after(Duration.ofMillis(10))) {
                await(createTask(sleepMs(workMillis)));
                winners.add("work");
            } catch (TimeoutError late) {
                winners.add("timeout");
            }
        }));
        return winners;
    }

    @Test
    void aStalledTaskCanTimeOut_andATimeoutCanComeLate() {
        assertThat(winners(Simulation.create(), 8)).containsExactly("work");
        assertThat(winners(PAUSING, 8)).containsExactly("work", "timeout");
        assertThat(winners(Simulation.create(), 12)).containsExactly("timeout");
        assertThat(winners(PAUSING, 12)).containsExactly("work", "timeout");
    }

    @Async
    private static Coroutine<Void> queueUp(AsyncLock lock, int name, List<Integer> asked, List<Integer> served) {
        asked.add(name);
        try (var held = await(lock.acquire())) {
            served.add(name);
            await(sleepMs(1));
        }
        return done();
    }

    @Test
    void aStallBreaksNoOtherRule() {
        PAUSING.explore(world -> async(() -> {
            AsyncLock lock = new AsyncLock();
            List<Integer> asked = new ArrayList<>();
            List<Integer> served = new ArrayList<>();
            await(gather(
                    queueUp(lock, 1, asked, served), queueUp(lock, 2, asked, served), queueUp(lock, 3, asked, served)));
            assertThat(served).isEqualTo(asked);
            var failing = createTask(failed(new IllegalStateException()));
            await(sleep(0));
            await(AsyncTests.assertThrows(IllegalStateException.class, failing));
        }));
    }

    @Test
    void timeMovesOnWhileTasksOnlyYield_howeverFarOffTheTimerIs() {
        Exploration passed = Simulation.create()
                .runs(2)
                .stepLimit(20_000)
                .explore(world -> async(() -> {
                    for (int i = 0; i < 500; i++) {
                        await(sleep(0));
                    }
                    assertThat(now()).isEqualTo(0);
                    var alarm = createTask(sleep(Duration.ofDays(1)));
                    while (!alarm.isDone()) {
                        await(sleep(0));
                    }
                }));
        assertThat(passed.runs()).isEqualTo(2);
    }
}
