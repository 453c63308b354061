package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.rules.support.ChildJvm;
import dev.fermata.sync.AsyncQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Handlers for signals.
 *
 * @see "Semantics: SIGTERM allows a grace"
 */
@EnabledOnOs(OS.LINUX)
final class SignalHandlerTest {
    @ParameterizedTest
    @ValueSource(strings = {"SIGUSR1", "TERM"})
    void aHandlerRunsOnItsLoopUntilThatEnds(String signal) throws Exception {
        try (ChildJvm child = ChildJvm.start("-Xmx64m", Handles.class, signal)) {
            assertThat(child.linesUntilExit(signal.equals("TERM") ? 143 : 138))
                    .containsExactly("handled on main", "handled on main");
        }
    }

    static final class Handles {
        private Handles() {}

        public static void main(String[] args) throws Exception {
            ProcessBuilder kill = new ProcessBuilder(
                    "sh",
                    "-c",
                    "kill -" + args[0].replace("SIG", "") + " "
                            + ProcessHandle.current().pid());
            AsyncQueue<String> heard = new AsyncQueue<>();
            getEventLoop().setSignalHandler(args[0], () -> heard.offer("the handler that was replaced"));
            getEventLoop()
                    .setSignalHandler(
                            args[0], () -> heard.offer(Thread.currentThread().getName()));
            run(async(() -> {
                for (int times = 0; times < 2; times++) {
                    kill.start();
                    System.out.println("handled on " + await(heard.take()));
                }
            }));
            kill.start();
            Thread.currentThread().join();
        }
    }

    @Test
    void aSignalThatCannotBeHandledIsRefused() {
        for (String signal : List.of("KILL", "NONSENSE")) {
            assertThrows(IllegalArgumentException.class, () -> Loop.create().setSignalHandler(signal, () -> {}));
        }
    }

    @Test
    void theTimeForCleanupCanBeSet() throws Exception {
        try (ChildJvm child = ChildJvm.start("-Xmx64m", Impatient.class)) {
            assertThat(child.readLine()).isEqualTo("ready");
            child.sendSigterm();
            assertThat(child.linesUntilExit(143).get(0)).startsWith("The 200 ms for cleanup have run out");
        }
    }

    static final class Impatient {
        private Impatient() {}

        public static void main(String[] args) {
            getEventLoop().setShutdownGrace(Duration.ofMillis(200));
            run(async(() -> {
                try {
                    System.out.println("ready");
                    await(sleep(600.0));
                } finally {
                    await(sleep(4));
                }
            }));
        }
    }
}
