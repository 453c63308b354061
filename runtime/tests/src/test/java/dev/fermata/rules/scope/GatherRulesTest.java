package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A gather stops at the first failure"
 */
final class GatherRulesTest extends Scenario {
    private final IOException second = new IOException("second");

    @Test
    void childrenStartInArgumentOrder() {
        loop.run(gather(announce("a"), announce("b"), announce("c")));
        assertLog("0 a", "0 b", "0 c");
    }

    @Test
    void childrenRunConcurrentlyAndResultsKeepArgumentOrderAndNulls() {
        loop.run(logOutcome(gather(valueAfter(30, "a"), valueAfter(10, null), valueAfter(20, "c"))));
        assertLog("30 got [a, null, c]");
    }

    @Test
    void noChildrenGiveAnEmptyList() {
        loop.run(async(() -> log(await(gather()) + " " + await(gatherSettled(new ArrayList<Task<String>>())))));
        assertLog("0 [] []");
    }

    @Test
    void aTaskOrPromiseMayBeNamedTwice() {
        loop.run(async(() -> {
            Task<String> task = createTask(valueAfter(5, "t"));
            Promise<String> promise = new Promise<>();
            createTask(after(9, () -> promise.complete("p")));
            log(await(gather(List.of(task, promise, task, promise))));
        }));
        assertLog("9 [t, p, t, p]");
    }

    @Test
    void aCoroutineNamedTwiceIsRefusedBeforeAnyChildStarts() {
        loop.run(async(() -> {
            Coroutine<String> twice = announce("never");
            await(logOutcome(gather(twice, twice)));
            await(sleep(0));
        }));
        assertLog("0 threw IllegalStateException");
    }

    @Test
    void aFailureCancelsTheOthersAndIsThrownAfterTheirCleanup() {
        loop.run(logOutcome(gather(tidy("slow", 20), failAfter(5, failure), tidy("quick", 10))));
        assertLog("15 quick cleaned up", "25 slow cleaned up", "25 threw failure");
    }

    @Test
    void aChildThatFailedEarlierStopsTheOthersFromStarting() {
        Promise<String> failed = new Promise<>();
        failed.fail(failure);
        loop.run(logOutcome(gather(announce("never"), failed, new Promise<String>())));
        assertLog("0 threw failure");
    }

    @Test
    void aChildCancelledFromElsewhereCountsAsFailed() {
        loop.run(async(() -> {
            Task<String> child = createTask(valueAfter(100, "never"));
            createTask(after(5, child::cancel));
            await(logOutcome(gather(child, tidy("sibling", 10))));
        }));
        assertLog("15 sibling cleaned up", "15 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelledWaiterWaitsForEveryChildEvenOneThatSwallowsIt(boolean settled) {
        List<Coroutine<String>> children = List.of(tidy("slow", 20), stubborn(30), tidy("quick", 10));
        Coroutine<?> all = settled ? gatherSettled(children) : gather(children);
        runCancelling(all, 5);
        assertLog("15 quick cleaned up", "25 slow cleaned up", "35 threw CancelledError");
    }

    @Test
    void waitForGatherIsOneDeadline() {
        loop.run(logOutcome(waitForMs(gather(tidy("a", 20), valueAfter(1, "b"), stubborn(10)), 5)));
        assertLog("25 a cleaned up", "25 threw TimeoutError");
    }

    @Test
    void gatherSettledListsFailuresAndCancellationsAndCancelsNobody() {
        CancelledError cancel = new CancelledError();
        List<Outcome<String>> outcomes =
                loop.run(gatherSettled(failAfter(1, failure), failAfter(2, cancel), valueAfter(3, "value")));
        assertThat(outcomes)
                .containsExactly(
                        new Outcome.Failure<>(failure), new Outcome.Failure<>(cancel), new Outcome.Success<>("value"))
                .inOrder();
        assertLog();
    }

    @Test
    void theShutdownPatternLetsMainsOwnOutcomeThrough() {
        loop.run(logOutcome(async(() -> {
            Task<String> background = createTask(tidy("background", 10));
            try {
                await(failAfter(5, failure));
            } finally {
                background.cancel();
                await(gatherSettled(background));
            }
        })));
        assertLog("15 background cleaned up", "15 threw failure");
    }

    @Test
    void furtherFailuresButNotCancellationsAreSuppressed() {
        loop.run(logOutcome(gather(messy(10, second), failAfter(5, failure), sleep(60))));
        assertThat(failure.getSuppressed()).asList().containsExactly(second);
        assertLog("15 threw failure");
    }

    @Test
    void whenACancellationIsThrownTheyGoToTheHandler() {
        loop.run(logOutcome(gather(failAfter(5, new CancelledError()), messy(10, second))));
        assertLog("15 reported second", "15 threw CancelledError");
    }

    @Test
    void nothingIsSuppressedOnItselfOrTwice() {
        loop.run(async(() -> {
            Task<String> twice = createTask(messy(1, second));
            await(logOutcome(gather(failAfter(5, failure), messy(1, failure), twice, twice)));
        }));
        assertThat(failure.getSuppressed()).asList().containsExactly(second);
        assertLog("6 threw failure");
    }
}
