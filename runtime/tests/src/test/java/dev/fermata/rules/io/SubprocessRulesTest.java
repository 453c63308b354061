package dev.fermata.rules.io;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitAll;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.io.Subprocess;
import dev.fermata.rules.support.Noise;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Child processes.
 *
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: A subprocess doesn't outlive its try"
 */
@EnabledOnOs({OS.LINUX, OS.MAC})
final class SubprocessRulesTest {
    private static final String STUBBORN = "trap '' TERM; echo ready; exec sleep 600";

    private final Promise<Subprocess> ready = new Promise<>();

    private static Coroutine<Subprocess> shell(String script) throws IOException {
        return Subprocess.start(new ProcessBuilder("sh", "-c", script));
    }

    @AfterEach
    void noChildIsLeft() {
        assertThat(ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().command().orElse("").matches(".*/(sleep|cat|(da)?sh)")))
                .isEmpty();
    }

    @Test
    void bothOutputsCanBeReadAfterTheExit() {
        run(async(() -> {
            try (Subprocess child = await(shell("read word; echo $word; echo oops >&2; exit 3"))) {
                assertThat(await(gatherSettled(waitFor(child.exit(), 0))).get(0))
                        .isInstanceOf(Outcome.Failure.class);
                await(child.stdin().write("tea\n"));
                assertThat(await(child.exit())).isEqualTo(3);
                assertThat(await(
                                gather(child.stdout().readLine(), child.stderr().readLine())))
                        .containsExactly("tea", "oops")
                        .inOrder();
            }
        }));
    }

    @Test
    void aHundredMegabytesPassThroughCatWhileReadsAreCancelled() {
        run(async(() -> {
            try (Subprocess cat = await(Subprocess.start(new ProcessBuilder("cat")))) {
                await(gather(Noise.send(cat.stdin()), new Noise().check(cat.stdout())));
                assertThat(await(cat.exit())).isEqualTo(0);
            }
        }));
    }

    @Async
    private Coroutine<Integer> statusAfterLeaving(String script) throws IOException {
        Subprocess child = await(shell(script));
        try (child) {
            await(child.stdout().readLine());
            createTask(gatherSettled(child.stdin().write(new byte[1 << 20])));
            ready.complete(child);
        }
        return child.exit();
    }

    @Test
    void aChildIsAskedToEndEvenIfAWriteToItIsStuck() throws IOException {
        assertThat(run(statusAfterLeaving("echo ready; exec sleep 600"))).isEqualTo(128 + 15);
    }

    @Test
    void oneThatStaysIsKilledAfterTwoSeconds() {
        Loop loop = Loop.withVirtualTime();
        loop.run(async(() -> {
            assertThat(await(statusAfterLeaving(STUBBORN))).isEqualTo(128 + 9);
            // Not after the run, whose end may jump a second while other threads close the pipes.
            assertThat(loop.time()).isEqualTo(Duration.ofSeconds(2));
        }));
    }

    @Test
    void orAtAFurtherCancel() {
        Loop loop = Loop.withVirtualTime();
        loop.run(async(() -> {
            Task<Integer> leaving = createTask(statusAfterLeaving(STUBBORN));
            Subprocess child = await(ready);
            for (int cancels = 0; cancels < 3; cancels++) {
                leaving.cancel();
                await(sleep(0));
            }
            await(waitAll(List.of(leaving)));
            assertThat(leaving.isCancelled()).isTrue();
            assertThat(ProcessHandle.of(child.pid())).isEmpty();
            assertThat(loop.time()).isEqualTo(Duration.ZERO);
        }));
    }

    /** The output ends only when every process that holds the pipe has. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSignalReachesTheDescendants(boolean kill) {
        run(async(() -> {
            try (Subprocess child = await(shell("(sleep 600 & echo ready; wait); echo next"))) {
                await(child.stdout().readLine());
                Task<byte[]> rest = createTask(child.stdout().readAll(99));
                await(sleep(0));
                if (kill) {
                    child.kill();
                } else {
                    child.terminate();
                }
                assertThat(await(rest)).isEmpty();
                assertThat(await(child.exit())).isEqualTo(kill ? 128 + 9 : 128 + 15);
            }
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void leavingKillsADescendantThatOutstaysItsParent(boolean terminatedBefore) {
        Loop.withVirtualTime().run(async(() -> {
            ProcessHandle stubborn;
            try (Subprocess child = await(shell("(" + STUBBORN + ") & wait"))) {
                await(child.stdout().readLine());
                stubborn = ProcessHandle.of(child.pid())
                        .orElseThrow()
                        .children()
                        .findAny()
                        .orElseThrow();
                if (terminatedBefore) {
                    child.terminate();
                    await(child.exit());
                }
            }
            // A zombie has no command.
            assertThat(stubborn.info().command()).isEmpty();
        }));
    }

    @Test
    void oneThatNeverReachesItsCallerIsKilled() {
        assertThrows(
                TimeoutError.class,
                () -> run(waitForMs(gather(Subprocess.start(new ProcessBuilder("sleep", "600")), sleep(600.0)), 200)));
    }

    @Test
    void aMissingProgramFailsTheAwait() throws IOException {
        Coroutine<Subprocess> start = Subprocess.start(new ProcessBuilder("./no such program"));
        assertThrows(IOException.class, () -> run(start));
    }
}
