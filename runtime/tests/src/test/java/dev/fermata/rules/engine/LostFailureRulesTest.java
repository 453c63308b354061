package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Failures;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Failures that something else replaces, or that nobody is there to see.
 *
 * @see "Semantics: A cancel hides no failure"
 * @see "Semantics: A gather stops at the first failure"
 * @see "Semantics: A try awaits an async close"
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: A method that returns a future starts a task"
 */
@SuppressWarnings({"try", "UnusedVariable", "FutureReturnValueIgnored"})
final class LostFailureRulesTest extends Scenario {
    private Set<Throwable> reachableAfter(Class<? extends Throwable> expected, Coroutine<?> main) {
        return Failures.reachable(assertThrows(expected, () -> loop.run(main)), reports);
    }

    @Async
    private static Coroutine<String> failsThenAwaits(Throwable thrown, Coroutine<?> cleanup) {
        try {
            return failAtOnce(thrown);
        } finally {
            await(cleanup);
        }
    }

    @Async
    private Coroutine<String> failsInside(AsyncCloseable resource) {
        try (resource) {
            return failAtOnce(failure);
        }
    }

    private static AsyncIterator<String> slowToStop() {
        return new AsyncIterator<>() {
            @Override
            public Coroutine<Optional<String>> next() {
                return result(Optional.of("item"));
            }

            @Override
            public Coroutine<Void> stop() {
                return sleep(60);
            }
        };
    }

    private Coroutine<?> failsThenCleansUpSlowly(String cleanup) {
        return switch (cleanup) {
            case "finally" -> failsThenAwaits(failure, sleep(60));
            case "closeAsync" -> failsInside(thrown -> sleep(60));
            default ->
                async(() -> {
                    for (String item : awaitEach(slowToStop())) {
                        await(failAtOnce(failure));
                    }
                });
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "closeAsync", "stop"})
    void aTimeoutThatInterruptsCleanupKeepsTheFailure(String cleanup) {
        assertThat(reachableAfter(TimeoutError.class, waitForMs(waitForMs(failsThenCleansUpSlowly(cleanup), 3), 5)))
                .contains(failure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "closeAsync", "stop"})
    void aCancelThatInterruptsCleanupKeepsTheFailure(String cleanup) {
        Coroutine<Void> main = async(() -> {
            Task<?> task = createTask(failsThenCleansUpSlowly(cleanup));
            await(after(3, task::cancel));
            await(after(5, task::cancel));
            await(task);
        });
        assertThat(reachableAfter(CancelledError.class, main)).contains(failure);
    }

    @Test
    void aSiblingsFailureThatInterruptsCleanupKeepsEachFailureOnItsWayOut() {
        IOException inner = new IOException("inner");
        Coroutine<?> main = gather(
                waitForMs(failsThenAwaits(failure, failsThenAwaits(inner, sleep(60))), 3),
                failAfter(5, new ArithmeticException()));
        assertThat(reachableAfter(ArithmeticException.class, main)).containsAtLeast(failure, inner);
    }

    @ParameterizedTest
    @ValueSource(strings = {"when called", "at once", "later"})
    void aCloseAsyncThatThrowsAnotherKeepsTheFailure(String when) {
        ArithmeticException another = new ArithmeticException();
        AsyncCloseable resource = thrown -> switch (when) {
            case "when called" -> throw another;
            case "at once" -> failed(another);
            default ->
                after(5, () -> {
                    throw another;
                });
        };
        assertThat(reachableAfter(ArithmeticException.class, failsInside(resource)))
                .contains(failure);
    }

    @Test
    void aCloseAsyncThatRethrowsTheFailureAddsNothing() {
        assertThat(reachableAfter(IOException.class, failsInside(Asyncio::failed)))
                .containsExactly(failure);
        assertThat(failure.getSuppressed()).isEmpty();
    }

    @Async
    private static Coroutine<?> nestedGathers(int levels) {
        try {
            Coroutine<?> inner = levels == 1 ? sleep(60) : gather(nestedGathers(levels - 1));
            await(inner);
            return done();
        } finally {
            await(failAtOnce(new ArithmeticException()));
        }
    }

    @Test
    void eachFailingCleanupOfDeeplyNestedGathersIsKept() {
        Set<Throwable> kept = reachableAfter(Throwable.class, waitForMs(nestedGathers(10_000), 5));
        assertThat(kept.stream().filter(ArithmeticException.class::isInstance).count())
                .isEqualTo(10_000);
    }

    @Async
    private Coroutine<Void> failingThrough(int levels) {
        Coroutine<?> inner = levels == 0
                ? failAfter(5, failure)
                : gather(failingThrough(levels - 1), messy(1, new ArithmeticException()));
        await(inner);
        return done();
    }

    @Test
    void aFailureThatClimbsManyGathersKeepsEveryOther() {
        assertThat(reachableAfter(IOException.class, failingThrough(1_000))).hasSize(1_001);
    }

    @Test
    void aFailureWithSuppressionTurnedOffDoesNotHideLaterOnes() {
        Throwable closed = new Throwable("first", null, false, true) {};
        assertThat(reachableAfter(Throwable.class, gather(failAfter(1, closed), messy(1, failure))))
                .containsExactly(closed, failure);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFailedChildOfAGroupThatIsNeverClosedIsReported(boolean ownerOutlivesIt) {
        loop.run(async(() -> {
            createTask(async(() -> {
                TaskGroup.open().createTask(failAfter(5, failure));
                await(sleepMs(ownerOutlivesIt ? 10 : 1));
            }));
            await(sleepMs(20));
        }));
        assertThat(reports.stream().flatMap(report -> report.exception().stream()))
                .containsExactly(failure);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailedFutureThatNobodyLooksAtIsReportedWithOrWithoutDebugMode(boolean debug) {
        System.setProperty("fermata.debug", String.valueOf(debug));
        Loop watched = Loop.withVirtualTime();
        System.clearProperty("fermata.debug");
        List<Throwable> reported = new ArrayList<>();
        watched.setExceptionHandler((source, context) -> context.exception().ifPresent(reported::add));

        watched.run(async(() -> {
            futureOf(failAfter(1, failure));
            futureOf(failAfter(1, new IOException("handled"))).exceptionally(Throwable::getMessage);
            CompletableFuture.allOf(futureOf(failAfter(1, new IOException("combined"))));
            CompletableFuture<String> awaitedLate = futureOf(failAfter(1, new IOException("awaited")));
            await(sleepMs(5));
            await(gatherSettled(Asyncio.from(awaitedLate)));
        }));

        assertThat(reported).containsExactly(failure);
    }

    @Test
    void orTimeoutOnAMethodsFutureCancelsItsTask() {
        Promise<String> gate = new Promise<>();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        loop.run(async(() -> {
            CompletableFuture<Void> future = futureOf(async(() -> {
                try {
                    await(gate);
                } finally {
                    ended.complete(null);
                }
            }));
            await(sleepMs(5));
            await(logOutcome(Asyncio.from(future.orTimeout(0, TimeUnit.SECONDS))));
            await(ended);
            assertThat(gate.isCancelled()).isTrue();
        }));
        assertLog("5 threw TimeoutException");
    }
}
