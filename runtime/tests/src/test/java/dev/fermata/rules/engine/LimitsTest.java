package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Asyncio;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.ChildJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Loops at the limits of heap, stack and descriptors, each in a child JVM.
 *
 * @see "Semantics: A loop survives its tasks"
 * @see "Semantics: An idle loop keeps nothing"
 * @see "Semantics: Sockets don't hold up the loop"
 */
final class LimitsTest {
    private static List<String> outputOf(ChildJvm child) throws InterruptedException {
        try (child) {
            return child.linesUntilExit(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "shared", "hosted"})
    void aTaskThatFillsTheHeapFailsAlone(String loop) throws Exception {
        assertThat(outputOf(ChildJvm.start("-Xmx16m", FullHeapProgram.class, loop)))
                .containsAtLeast("culprit: OutOfMemoryError", "bystander: unhurt");
    }

    @Test
    void aStackOverflowWhileWakingATaskDoesNotStrandIt() throws Exception {
        assertThat(outputOf(ChildJvm.start("-Xint", OverflowProgram.class)))
                .containsAtLeast("offer", "close", "complete", "set", "resume", "cancel");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aServerThatRunsOutOfDescriptorsCarriesOn() throws Exception {
        try (ChildJvm child = ChildJvm.withDescriptors(96, DescriptorProgram.class, "serve")) {
            int port = Integer.parseInt(child.readLine());
            // Unlike a jar, the folder of classes that this runs from needs a descriptor to load each one.
            assertEchoes(port);
            List<Socket> flood = new ArrayList<>();
            try {
                while (flood.size() < 110) {
                    flood.add(new Socket(InetAddress.getLoopbackAddress(), port));
                }
                assertThat(child.readLine()).startsWith("reported");
            } finally {
                for (Socket socket : flood) {
                    socket.close();
                }
            }
            assertEchoes(port);
        }
    }

    private static void assertEchoes(int port) throws IOException {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.getOutputStream().write(42);
            assertThat(client.getInputStream().readAllBytes()).isEqualTo(new byte[] {42});
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void closedSocketsGiveTheirDescriptorsBack() throws Exception {
        assertThat(outputOf(ChildJvm.withDescriptors(256, DescriptorProgram.class, "reconnect")))
                .containsExactly("finished");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timers",
                "stage",
                "stage under a timeout",
                "shielded stage",
                "shielded task",
                "shielded take",
                "shielded promise",
                "toThread",
                "failed promises"
            })
    void finishedWorkDoesNotFillASmallHeap(String work) throws Exception {
        assertThat(outputOf(ChildJvm.start("-Xmx12m", LongLivedProgram.class, work)))
                .containsExactly("finished");
    }

    /** The JVM reads names from a pipe that nobody writes, so the look-up never ends. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aLookUpThatHangsDoesNotHoldRunAfterItsTimeout(@TempDir Path folder) throws Exception {
        Path hosts = folder.resolve("hosts");
        assertThat(new ProcessBuilder("mkfifo", hosts.toString()).start().waitFor())
                .isEqualTo(0);
        assertThat(outputOf(ChildJvm.start("-Djdk.net.hosts.file=" + hosts, LookUp.class)))
                .containsExactly("timed out");
    }

    static final class LookUp {
        private LookUp() {}

        public static void main(String[] args) throws IOException {
            try {
                Asyncio.run(waitForMs(Tcp.connect("slow.invalid", 1), 200));
            } catch (TimeoutError e) {
                System.out.println("timed out");
            }
        }
    }

    @Test
    void aProgramThatSleepsAndGathersLoadsAtMost75Classes() throws Exception {
        List<String> loaded = outputOf(ChildJvm.start("-Xlog:class+load::none", SleepAndGather.class)).stream()
                .map(line -> line.substring(0, line.indexOf(' ')))
                .filter(name -> name.startsWith("dev.fermata.") && !name.startsWith("dev.fermata.rules."))
                .filter(name -> !name.contains("$$Lambda"))
                .toList();
        assertThat(loaded).contains(Loop.class.getName());
        assertWithMessage("%s", loaded).that(loaded.size()).isAtMost(75);
    }

    static final class SleepAndGather {
        private SleepAndGather() {}

        public static void main(String[] args) {
            Asyncio.run(async(() -> await(gather(async(() -> await(sleepMs(1))), sleepMs(2)))));
        }
    }
}
