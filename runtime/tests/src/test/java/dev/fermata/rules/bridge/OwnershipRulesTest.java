package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Asyncio;
import dev.fermata.Backoff;
import dev.fermata.Promise;
import dev.fermata.TimeoutError;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/**
 * Which futures a cancel reaches, and what their waits leave behind.
 *
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: Any stage can be awaited"
 * @see "Semantics: A cancel leaves a shared future alone"
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing is checked after a failure.
final class OwnershipRulesTest extends Scenario {
    private final CompletableFuture<String> stage = new CompletableFuture<>();

    @Test
    void aCallOrItsOnlyLocalIsCancelledAndItsCleanupAwaited() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(async(() -> await(futureOf(tidy("call", 5)))), 10)));
            CompletableFuture<String> local = futureOf(tidy("local", 5));
            await(logOutcome(waitForMs(Asyncio.from(local), 10)));
        }));
        assertLog("15 call cleaned up", "15 threw TimeoutError", "30 local cleaned up", "30 threw TimeoutError");
    }

    @Test
    void combinatorsCancelTheFuturesThatOnlyTheyHold() {
        Duration soon = Duration.ofMillis(10);
        loop.run(async(() -> {
            await(logOutcome(async(() -> await(futureOf(tidy("await", 5)), soon))));
            await(logOutcome(Asyncio.waitFor(Asyncio.asyncStage(() -> await(tidy("builder", 5))), soon)));
            await(logOutcome(Asyncio.waitFor(Asyncio.gather(stage, futureOf(tidy("gather", 5))), soon)));
            await(logOutcome(Asyncio.waitFor(Asyncio.race(List.of(futureOf(tidy("race", 5)), stage)), soon)));
            await(logOutcome(
                    Asyncio.waitFor(Asyncio.zip(stage, stage, futureOf(tidy("zip", 5)), (a, b, c) -> a), soon)));
            await(logOutcome(Asyncio.waitFor(Asyncio.createTask(futureOf(tidy("task", 5))), soon)));
            await(logOutcome(async(() -> await(stage, soon))));
        }));

        assertLog(
                "15 await cleaned up",
                "15 threw TimeoutError",
                "30 builder cleaned up",
                "30 threw TimeoutError",
                "45 gather cleaned up",
                "45 threw TimeoutError",
                "60 race cleaned up",
                "60 threw TimeoutError",
                "75 zip cleaned up",
                "75 threw TimeoutError",
                "90 task cleaned up",
                "90 threw TimeoutError",
                "100 threw TimeoutError");
        assertThat(stage.isDone()).isFalse();
    }

    @Test
    void aPlainLambdaInAsyncCodeOwnsItsCallsToo() {
        Backoff twice = Backoff.exponential(2, Duration.ZERO);
        loop.run(async(() -> {
            await(logOutcome(Asyncio.retry(
                    twice, () -> Asyncio.waitFor(futureOf(tidy("attempt", 5)), Duration.ofMillis(10)))));
            var items = Asyncio.mapConcurrent(List.of("item"), 1, name -> Asyncio.from(futureOf(tidy(name, 5))));
            await(logOutcome(waitForMs(items.next(), 10)));
            await(items.stop());
        }));

        assertLog(
                "15 attempt cleaned up",
                "30 attempt cleaned up",
                "30 threw TimeoutError",
                "40 threw TimeoutError",
                "45 item cleaned up");
    }

    @Test
    void aResourceThatComesAfterItsTimeoutIsClosed() {
        CompletableFuture<AutoCloseable> late = new CompletableFuture<>();
        loop.run(async(() -> {
            try (var resource = await(late, Duration.ofMillis(10))) {
                log(resource);
            } catch (TimeoutError e) {
                late.complete(() -> log("closed"));
            }
            await(sleepMs(1));
        }));

        assertLog("10 closed");
    }

    @Test
    void aLocalThatIsPolledOrUsedAgainIsLeftAlone() {
        loop.run(async(() -> {
            CompletableFuture<String> polled = futureOf(valueAfter(15, "polled"));
            for (int i = 0; i < 2; i++) {
                await(logOutcome(waitForMs(Asyncio.from(polled), 10)));
            }
            CompletableFuture<String> twice = futureOf(valueAfter(15, "twice"));
            await(logOutcome(waitForMs(Asyncio.from(twice), 10)));
            log(await(twice));
        }));
        assertLog("10 threw TimeoutError", "15 got polled", "25 threw TimeoutError", "30 twice");
    }

    @Test
    void anOwnedStageIsCancelledUnlessAnotherDependsOnIt() {
        CompletableFuture<String> needed = new CompletableFuture<>();
        CompletableFuture<Integer> dependent = needed.thenApply(String::length);
        loop.run(gatherSettled(waitForMs(Asyncio.owned(stage), 1), waitForMs(Asyncio.owned(needed), 1)));
        assertThat(stage.isCancelled()).isTrue();
        assertThat(dependent.isDone()).isFalse();
    }

    @Test
    void aStageThatRefusesQuestionsCanBeOwned() {
        loop.run(logOutcome(waitForMs(Asyncio.owned(stage.minimalCompletionStage()), 1)));
        assertLog("1 threw TimeoutError");
    }

    @Test
    void theFailureOfAFutureWhoseWaitersHaveLeftIsReported() {
        loop.run(async(() -> {
            List<CompletableFuture<String>> cache = List.of(futureOf(failAfter(10, failure)));
            await(logOutcome(waitForMs(Asyncio.from(cache.get(0)), 5)));
            await(sleepMs(10));
            Reference.reachabilityFence(cache);
        }));
        assertLog("5 threw TimeoutError", "15 reported failure");
    }

    @Test
    void aTimeoutOnAFutureIsNoLookAtItsFailure() {
        loop.run(async(() -> {
            CompletableFuture<String> unseen = futureOf(failAfter(1, failure)).orTimeout(1, TimeUnit.HOURS);
            await(logOutcome(
                    Asyncio.from(futureOf(failAfter(2, new IOException("seen"))).orTimeout(1, TimeUnit.HOURS))));
            Reference.reachabilityFence(unseen);
        }));
        assertLog("2 threw seen", "2 reported failure");
    }

    @Test
    void aCancelledErrorThatEndsATaskWhichNobodyCancelledIsReported() {
        Promise<String> gate = new Promise<>();
        loop.run(async(() -> {
            createTask(awaiting(gate));
            await(after(5, gate::cancel));
            await(sleepMs(5));
        }));
        assertLog("5 reported CancelledError");
    }

    @Test
    void anExceptionCollectsAHundredFailuresAndTheRestAreReported() {
        loop.run(async(() -> {
            for (int i = 0; i < 150; i++) {
                await(gatherSettled(gather(messy(1, new IOException("rollback")), failAfter(1, failure))));
            }
        }));
        assertThat(failure.getSuppressed()).hasLength(100);
        assertThat(reports).hasSize(50);
    }

    @Test
    void waitersResumeInOrderAndThoseThatLeftShareOneCallback() {
        loop.run(async(() -> {
            for (int i = 0; i < 100; i++) {
                await(race(Asyncio.from(stage), Asyncio.from(stage, this::log), valueAfter(0, "job")));
            }
            assertThat(stage.getNumberOfDependents()).isEqualTo(1);
            await(gather(
                    async(() -> log("first " + await(stage))),
                    async(() -> log("second " + await(stage))),
                    after(1, () -> stage.complete("tea"))));
        }));
        assertLog("1 first tea", "1 second tea");
    }
}
