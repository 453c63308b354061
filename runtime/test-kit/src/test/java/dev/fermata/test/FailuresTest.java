package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.Subprocess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Runs that fail, and scenarios that can't be simulated.
 *
 * @see "Semantics: A failed run can be replayed"
 * @see "Semantics: A run has a network in memory"
 */
final class FailuresTest {
    private final IOException down = new IOException("down");
    private int runsSoFar;

    private static SimulationFailure failureOf(Scenario scenario) {
        return assertThrows(
                SimulationFailure.class,
                () -> Simulation.create().stepLimit(500).explore(scenario));
    }

    @Test
    void whatAScenarioThrowsOrReportsIsTheCause() {
        assertThat(failureOf(world -> {
                    throw down;
                }))
                .hasCauseThat()
                .isSameInstanceAs(down);
        assertThat(failureOf(world -> async(() -> {
                    createTask(failed(down));
                    await(sleep(1));
                })))
                .hasCauseThat()
                .isSameInstanceAs(down);
        assertThat(failureOf(world -> null)).hasMessageThat().contains("returned null");
    }

    @Test
    void laterFailuresAndThoseOfAHandlerAreNotSwallowed() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            getEventLoop().setExceptionHandler((loop, report) -> {
                throw new ArithmeticException();
            });
            createTask(failed(down));
            await(sleep(1));
        }));
        assertThat(failure).hasCauseThat().isSameInstanceAs(down);
        assertThat(failure.getSuppressed()[0]).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void aFailureInTheCleanupAfterMainCounts() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            createTask(async(() -> {
                try {
                    await(sleep(9));
                } finally {
                    await(failed(down));
                }
            }));
            await(sleep(1));
        }));
        assertThat(failure).hasCauseThat().isSameInstanceAs(down);
    }

    @Async
    private static Coroutine<Void> spin() {
        while (true) {
            await(sleep(1));
        }
    }

    @Test
    void aRunThatNeverEndsSaysWhereItSpins() {
        SimulationFailure failure = failureOf(world -> spin());
        assertThat(failure).hasCauseThat().hasMessageThat().containsMatch("(?s)limit of 500 steps.*FailuresTest.spin");
        assertThat(failure.story()).containsMatch("499.000 s +main +from FailuresTest.java:\\d+ to FailuresTest");
    }

    @Test
    void theStoryMarksEachFaultEvenAnEarlyOne() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            world.host("db", spin());
            world.partition("test", "db");
            await(sleep(100.0));
            world.crash("db");
            throw down;
        }));
        assertThat(failure.story())
                .matches(
                        "(?s).*! +0.000 s +FAULT +partition test from db\n.*  \\.\\.\\. \\d+ more\n.*"
                                + " db +from .* main +from FailuresTest.java:\\d+ throws IOException.*\n! +100.000 s +FAULT +crash db\n.*left out.*");
        assertThat(failure).hasMessageThat().contains(".seed(" + failure.seed() + "L).runs(1)");
    }

    @Test
    void aFailureIsToldWithNoNeedlessSwitch() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            await(gather(IntStream.range(0, 8).mapToObj(i -> sleep(0)).toList()));
            StringBuilder order = new StringBuilder();
            await(gather(async(() -> order.append("a")), async(() -> order.append("b"))));
            assertThat(order.toString()).isEqualTo("ab");
        }));
        assertThat(failure.story().lines().filter(line -> line.contains("out of turn")))
                .hasSize(1);
    }

    @Test
    void thePropertyOverridesTheCode() {
        List<Integer> draws = new ArrayList<>();
        Scenario draw = world -> result(draws.add(world.random().nextInt()));
        Simulation.create().seed(42).runs(1).explore(draw);
        System.setProperty("fermata.seed", "42");
        try {
            Simulation.create().explore(draw);
            System.setProperty("fermata.seed", "42L");
            Simulation.create().explore(draw);
        } finally {
            System.clearProperty("fermata.seed");
        }
        assertThat(draws).containsExactly(draws.get(0), draws.get(0), draws.get(0));
    }

    private static void assertNotDeterministic(String evidence, Scenario scenario) {
        assertThat(assertThrows(
                        IllegalStateException.class, () -> Simulation.create().explore(scenario)))
                .hasMessageThat()
                .containsMatch("not deterministic.*" + evidence);
    }

    @Test
    void stateFromAnEarlierRunGetsNoSeed() {
        assertNotDeterministic(
                "replay",
                world -> async(() -> {
                    await(sleep(Duration.ofNanos(++runsSoFar)));
                    throw down;
                }));
        runsSoFar = 0;
        assertNotDeterministic("replay passed", world -> ++runsSoFar == 5 ? failed(down) : done());
    }

    @Test
    void aThreadOrAForeignStageGetsNoSeed() {
        assertNotDeterministic("starts a thread", world -> async(() -> new Thread(() -> {}).start()));
        assertNotDeterministic("", world -> from(endedByAStranger()));
        assertNotDeterministic("completed a stage", world -> waitFor(from(endedByAStranger()), 9));
    }

    /** Its thread inherits nothing, so a run doesn't notice its start. */
    private static CompletableFuture<Integer> endedByAStranger() {
        CompletableFuture<Integer> stage = new CompletableFuture<>();
        Runnable end = () ->
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(() -> stage.complete(1));
        new Thread(null, end, "stranger", 0, false).start();
        return stage;
    }

    @Test
    void aStageThatIsTooSlowToShowItselfGetsAdvice() {
        assertThat(failureOf(world -> waitFor(from(new CompletableFuture<Void>()), 60)))
                .hasMessageThat()
                .contains("If another thread ends that");
    }

    @Test
    void anExceptionThatLosesItsTraceOrLooksLikeAnInterruptStillGetsItsSeed() {
        SimulationFailure failure = failureOf(world -> {
            NullPointerException thrown = new NullPointerException();
            if (++runsSoFar > 1) {
                thrown.setStackTrace(new StackTraceElement[0]);
            }
            throw thrown;
        });
        assertThat(failure.getCause().getStackTrace()).isNotEmpty();
        assertThat(failureOf(world -> failed(new InterruptedException())).seed())
                .isEqualTo(1);
    }

    @Test
    void aFutureThatATaskCompletesIsNotForeign() {
        Simulation.create()
                .explore(world -> async(() -> {
                    CompletableFuture<Integer> own = new CompletableFuture<>();
                    createTask(sleep(1)).whenDone(outcome -> own.complete(++runsSoFar));
                    await(own);
                    await(AsyncInput.of(new ByteArrayInputStream(new byte[1])).readAll(1));
                }));
        assertThat(runsSoFar).isEqualTo(1_000);
    }

    @Test
    void aBlockingCallThatWaitsForATaskIsToldSo() {
        assertNotDeterministic("blocks", world -> {
            Semaphore gate = new Semaphore(0);
            return gather(toThread(() -> gate.acquire()), async(() -> {
                await(sleep(1));
                gate.release();
            }));
        });
    }

    @Test
    void aSubprocessAndAWorldThatIsKeptAreRefused() {
        List<World> kept = new ArrayList<>();
        SimulationFailure failure = failureOf(world -> {
            kept.add(world);
            return Subprocess.start(new ProcessBuilder("true"));
        });
        assertThat(failure).hasMessageThat().contains("can't run a Subprocess");
        assertThrows(IllegalStateException.class, kept.get(0)::heal);
    }
}
