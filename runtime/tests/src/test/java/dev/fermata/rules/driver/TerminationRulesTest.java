package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * What the five seconds after SIGTERM are spent on.
 *
 * @see "Semantics: SIGTERM allows a grace"
 */
@EnabledOnOs(OS.LINUX)
final class TerminationRulesTest {
    private static final int KILLED_BY_SIGTERM = 143;

    private static List<String> outputAfterSigterm(String option, String mode) throws Exception {
        try (ChildJvm child = ChildJvm.start(option, Program.class, mode)) {
            assertThat(child.readLine()).isEqualTo("ready");
            child.sendSigterm();
            return child.linesUntilExit(KILLED_BY_SIGTERM);
        }
    }

    @Test
    void theCodeAfterRunGetsToFinish() throws Exception {
        assertThat(outputAfterSigterm("-Xmx64m", "quick"))
                .containsAtLeast("cleaned up", "after run")
                .inOrder();
    }

    @Test
    void whenTheTimeRunsOutTheStuckTasksGoToSystemErr() throws Exception {
        assertThat(String.join("\n", outputAfterSigterm("-Xmx64m", "stuck")))
                .containsMatch("(?s)laggard.*endlessCleanup");
    }

    @Test
    void underXrsASignalRunsNoCleanup() throws Exception {
        assertThat(outputAfterSigterm("-Xrs", "quick")).isEmpty();
    }

    /** Prints to System.err only, and silences System.out, so the test can tell where a dump went. */
    static final class Program {
        private Program() {}

        public static void main(String[] args) throws InterruptedException {
            System.out.close();
            try {
                Asyncio.run(app(args[0].equals("stuck")));
            } catch (KeyboardInterrupt e) {
                // Long enough that a JVM which waited only for run would be gone.
                Thread.sleep(300);
                System.err.println("after run");
            }
        }

        @Async
        private static Coroutine<Void> app(boolean stuck) {
            currentTask().named("laggard");
            try {
                System.err.println("ready");
                return sleep(3600.0);
            } finally {
                await(stuck ? endlessCleanup() : sleep(0));
                System.err.println("cleaned up");
            }
        }

        @Async
        private static Coroutine<Void> endlessCleanup() {
            await(sleep(3600.0));
            return done();
        }
    }
}
