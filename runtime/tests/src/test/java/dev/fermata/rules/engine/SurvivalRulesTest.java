package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncEvent;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What user code does to a loop. {@link LimitsTest} has the cases that need a JVM of their own.
 *
 * @see "Semantics: A loop survives its tasks"
 */
final class SurvivalRulesTest extends Scenario {
    private final ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @AfterEach
    void restore() {
        System.setErr(realErr);
        host.shutdownNow();
    }

    private void captureErr() {
        System.setErr(new PrintStream(printed, true, UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"task", "execute", "whenDone", "onCancel", "onDiscard"})
    void anErrorIsReportedAndTheLoopCarriesOn(String source) {
        Runnable thrower = () -> {
            throw new InternalError();
        };
        loop.run(async(() -> {
            switch (source) {
                case "task" -> createTask(after(0, thrower));
                case "execute" -> loop.execute(thrower);
                case "whenDone" -> createTask(done()).whenDone(outcome -> thrower.run());
                case "onCancel" -> await(gatherSettled(waitFor(suspend(waiting -> waiting.onCancel(thrower)), 0)));
                default ->
                    await(suspend(waiting -> {
                        waiting.onDiscard(value -> thrower.run());
                        waiting.resume("kept");
                        waiting.resume("discarded");
                    }));
            }
            await(logOutcome(valueAfter(5, "on")));
        }));
        assertLog("0 reported InternalError", "5 got on");
    }

    @Test
    void aHandlerThatThrowsAnErrorDoesNotEndTheLoop() {
        captureErr();
        loop.setExceptionHandler((source, context) -> {
            throw new Hostile("getMessage");
        });
        loop.run(async(() -> {
            createTask(failAfter(1, failure));
            await(logOutcome(valueAfter(5, "on")));
        }));
        assertLog("5 got on");
        assertThat(printed.toString(UTF_8)).contains(failure.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "getMessage",
                "getCause",
                "getStackTrace",
                "null trace",
                "null frame",
                "setStackTrace",
                "hashCode"
            })
    void anExceptionWhoseOwnMethodsMisbehaveIsDeliveredAndReported(String fault) {
        captureErr();
        loop.setExceptionHandler(null);
        Hostile hostile = new Hostile(fault);
        long delivered = loop.run(async(() -> {
            createTask(awaiting(failAfter(1, hostile)));
            List<Outcome<Object>> outcomes = await(gatherSettled(
                    awaiting(failAfter(1, hostile)),
                    awaiting(gather(failAfter(1, hostile), messy(1, failure))),
                    awaiting(waitForMs(messy(1, hostile), 1)),
                    awaiting(suspend(waiting -> loop.execute(() -> waiting.fail(hostile)))),
                    awaiting(toThread(() -> hostile.raise()))));
            return outcomes.stream()
                    .filter(outcome -> outcome instanceof Outcome.Failure<?> failed && failed.exception() == hostile)
                    .count();
        }));
        assertThat(delivered).isEqualTo(5);
        assertThat(printed.toString(UTF_8)).contains(Hostile.class.getName());
    }

    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    private static final class Hostile extends Error {
        private static final long serialVersionUID = 1;
        private final String fault;

        Hostile(String fault) {
            this.fault = fault;
        }

        @SuppressWarnings("DoNotCallSuggester")
        String raise() {
            throw this;
        }

        private void throwIfFaulty(String method) {
            if (fault.equals(method)) {
                throw new InternalError(method);
            }
        }

        @Override
        public String getMessage() {
            throwIfFaulty("getMessage");
            return fault;
        }

        @Override
        public Throwable getCause() {
            throwIfFaulty("getCause");
            return null;
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            throwIfFaulty("getStackTrace");
            return switch (fault) {
                case "null trace" -> null;
                case "null frame" -> new StackTraceElement[1];
                default -> super.getStackTrace();
            };
        }

        @Override
        public void setStackTrace(StackTraceElement[] trace) {
            throwIfFaulty("setStackTrace");
            super.setStackTrace(trace);
        }

        @Override
        public int hashCode() {
            throwIfFaulty("hashCode");
            return 0;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "hosted"})
    void theInterruptFlagDoesNotHurtALoopThatTheUserDidNotRun(String kind) {
        Function<Coroutine<String>, CompletableFuture<String>> start =
                kind.equals("shared") ? Scenario::futureOf : Loop.on(host)::submit;
        CompletableFuture<String> gate = new CompletableFuture<>();
        CompletableFuture<String> bystander = start.apply(Asyncio.from(gate));
        for (int interrupts = 0; interrupts < 3; interrupts++) {
            CompletableFuture<String> culprit = start.apply(async(() -> {
                Thread.currentThread().interrupt();
                return await(valueAfter(1, "culprit"));
            }));
            assertThat(culprit.join()).isEqualTo("culprit");
        }
        gate.complete("bystander");
        assertThat(bystander.join()).isEqualTo("bystander");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a stage completes", "shutdown is called"})
    void aLoopWhoseHostHasGoneCompletesEachFuture(String noticedWhen) throws InterruptedException {
        captureErr();
        Loop hosted = Loop.on(host);
        CompletableFuture<String> gate = new CompletableFuture<>();
        List<CompletableFuture<?>> futures =
                new ArrayList<>(List.of(hosted.submit(Asyncio.from(gate)), hosted.submit(new AsyncEvent().whenSet())));
        hosted.submit(sleep(0)).join();
        host.shutdownNow();
        assertThat(host.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

        if (noticedWhen.equals("a stage completes")) {
            gate.complete("too late");
        } else {
            futures.add(hosted.shutdown());
        }

        for (CompletableFuture<?> future : futures) {
            assertThat(future.handle((value, thrown) -> thrown).join()).isNotNull();
        }
    }

    @Test
    void aHostThatStopsDuringTheCleanupLeavesNoFuturePending() {
        captureErr();
        Loop hosted = Loop.on(host);
        CompletableFuture<Void> task = hosted.submit(async(() -> {
            try {
                await(sleep(3600.0));
            } finally {
                host.shutdown();
                await(sleep(3600.0));
            }
        }));
        hosted.submit(sleep(0)).join();

        hosted.shutdown().handle((value, thrown) -> "either way").join();

        assertThat(task.handle((value, thrown) -> thrown).join()).isNotNull();
    }
}
