package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.every;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/**
 * Async tests. The tests that must fail are in a class of their own, which a second JUnit runs.
 *
 * @see "Semantics: An async test fails as a run does"
 */
final class AsyncTestTest {
    @AsyncTest
    void timeIsVirtualAndParametersAreResolved(Loop loop, TestInfo info) {
        await(AsyncTests.assertThrows(TimeoutError.class, waitFor(sleep(7200.0), 3600.0)));
        assertThat(loop.time()).isEqualTo(Duration.ofHours(1));
        assertThat(getEventLoop()).isSameInstanceAs(loop);
        assertThat(info.getDisplayName()).startsWith("timeIsVirtual");
    }

    @AsyncTest(realTime = true)
    void realTimeHasSocketsAndThreads() throws IOException {
        try (Server server = await(Tcp.listen("127.0.0.1", 0, peer -> peer.write("hello")))) {
            assertThat(await(await(Tcp.connect("127.0.0.1", server.port())).readLine()))
                    .isEqualTo("hello");
        }
        assertThat(await(waitFor(from(CompletableFuture.supplyAsync(() -> 1)), 60)))
                .isEqualTo(1);
    }

    @AsyncBody
    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void eachInvocationHasALoopOfItsOwn(int seconds, Loop loop) {
        await(sleep(seconds));
        if (seconds == 0) {
            return;
        }
        assertThat(loop.time().toSeconds()).isEqualTo(await(toThread(() -> 5)).longValue());
    }

    @Nested
    final class Lifecycle {
        private final AsyncQueue<Integer> ticks = new AsyncQueue<>();
        private Task<Void> ticker;

        @BeforeEach
        @AsyncBody
        void start() {
            ticker = createTask(async(() -> {
                for (long tick : awaitEach(every(Duration.ofSeconds(1)))) {
                    await(ticks.put((int) tick));
                }
            }));
            assertThat(await(ticks.take())).isEqualTo(1);
        }

        @AsyncTest
        void theTestSharesTheLoopOfItsSetUpAndTearDown() {
            assertThat(await(ticks.take())).isEqualTo(2);
        }

        @AfterEach
        @AsyncBody
        void stop() {
            assertThat(await(ticks.take())).isEqualTo(3);
            assertThat(ticker.isDone()).isFalse();
        }
    }

    @EnabledIf("isAskedFor")
    static final class Failing {
        private static final ThreadLocal<Boolean> ASKED_FOR = ThreadLocal.withInitial(() -> false);

        static boolean isAskedFor() {
            return ASKED_FOR.get();
        }

        @AsyncTest
        void throwsAfterAnAwait() throws IOException {
            await(sleep(1));
            throw new IOException("thrown");
        }

        @AsyncTest
        void reports() {
            createTask(failed(new IOException("reported")));
            await(sleep(1));
        }

        @AsyncTest
        void reportsAtTheEnd() {
            new Promise<Void>().fail(new IOException("left"));
        }

        @AsyncTest
        void isStuck() {
            await(new Promise<Void>());
        }

        @AsyncTest(stepLimit = 99)
        void spins() {
            while (true) {
                await(sleep(0));
            }
        }

        @AsyncTest
        void opensASocket() throws IOException {
            await(waitFor(Tcp.connect("127.0.0.1", 1), 5));
        }

        @AsyncTest
        void timesAForeignStageOut() {
            await(waitFor(from(new CompletableFuture<Void>()), 60));
        }

        @AsyncTest
        void expectsAFailure() {
            await(AsyncTests.assertThrows(IOException.class, result("tea")));
        }

        @AsyncTest
        void expectsAnotherFailure() {
            await(AsyncTests.assertThrows(IOException.class, failed(new ArithmeticException())));
        }

        @AsyncTest
        void callsAnotherTest() {
            isStuck();
        }
    }

    @Test
    void eachKindOfFailureFailsItsTest() {
        Map<String, String> failures = new HashMap<>();
        Failing.ASKED_FOR.set(true);
        EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Failing.class))
                .execute()
                .testEvents()
                .finished()
                .stream()
                .forEach(event -> failures.put(
                        event.getTestDescriptor().getDisplayName().replace("()", ""),
                        event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .map(Throwable::toString)
                                .orElse("passed")));
        Failing.ASKED_FOR.remove();

        Map<String, String> expected = Map.of(
                "throwsAfterAnAwait", "IOException: thrown",
                "reports", "IOException: reported",
                "reportsAtTheEnd", "IOException: left",
                "isStuck", "(?s)Deadlock.*Failing.isStuck",
                "spins", "(?s)limit of 99 steps.*Failing.spins",
                "opensASocket", "real socket.*realTime = true",
                "timesAForeignStageOut", "IllegalStateException.*realTime = true",
                "expectsAFailure", "returned tea",
                "expectsAnotherFailure", "threw java.lang.ArithmeticException",
                "callsAnotherTest", "Move the code");
        assertThat(failures.keySet()).isEqualTo(expected.keySet());
        expected.forEach((test, pattern) ->
                assertWithMessage(test).that(failures.get(test)).containsMatch(pattern));
    }
}
