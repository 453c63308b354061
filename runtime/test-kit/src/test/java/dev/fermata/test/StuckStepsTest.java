package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A failed run can be replayed"
 * @see "Semantics: Other executors run on the loop"
 * @see "Semantics: An async test fails as a run does"
 */
@SuppressWarnings("blocking-call")
final class StuckStepsTest {
    private volatile boolean ready;
    private volatile int line;

    @BeforeEach
    void shortenTheLimit() {
        System.setProperty("fermata.stepSeconds", "1");
    }

    @AfterEach
    void restoreTheLimit() {
        System.clearProperty("fermata.stepSeconds");
    }

    private void spin() {
        line = new Throwable().getStackTrace()[0].getLineNumber() + 2;
        while (!ready) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aLoopThatNeverSuspendsFailsARunWithItsLine() {
        SimulationFailure failure = assertThrows(
                SimulationFailure.class, () -> Simulation.create().runs(1).explore(world -> async(() -> spin())));
        assertThat(failure).hasMessageThat().contains("StuckStepsTest.java:" + line + " never suspends");
    }

    @Test
    void noCatchHidesIt() {
        AssertionError failure = assertThrows(
                AssertionError.class,
                () -> AsyncTests.runBody(async(() -> {
                    try {
                        spin();
                    } catch (Throwable swallowed) {
                        ready = true;
                    }
                })));
        assertThat(failure).hasMessageThat().contains("never suspends");
    }

    @Test
    void aStepThatBlocksForAJobOnTheLoopIsInterrupted() {
        Throwable failure = assertThrows(
                Throwable.class,
                () -> AsyncTests.runBody(async(() -> {
                    CountDownLatch ran = new CountDownLatch(1);
                    ForkJoinPool.commonPool().execute(ran::countDown);
                    ran.await();
                })));
        assertThat(failure).hasMessageThat().contains("This blocks the loop");
    }
}
