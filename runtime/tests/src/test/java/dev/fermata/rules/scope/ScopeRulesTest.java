package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.TaskLocal;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Task groups, timeouts of blocks and {@link TaskLocal}.
 *
 * @see "Semantics: A further cancel interrupts cleanup"
 * @see "Semantics: A cancel hides no failure"
 * @see "Semantics: A Timeout puts a deadline on a block"
 * @see "Semantics: A TaskGroup waits for its tasks"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // A scope is often not named in its block.
final class ScopeRulesTest extends Scenario {
    @Async
    private static Coroutine<String> grouped(Coroutine<?> body, Coroutine<?>... members) {
        try (var group = TaskGroup.open()) {
            for (Coroutine<?> member : members) {
                group.createTask(member);
            }
            await(body);
        }
        return result("left");
    }

    @Async
    private static <T> Coroutine<T> within(long ms, Awaitable<T> body) {
        try (var deadline = Timeout.after(Duration.ofMillis(ms))) {
            return result(await(body));
        }
    }

    @Test
    void theExitWaitsAlsoForTasksAddedMeanwhile() {
        loop.run(async(() -> {
            try (var group = TaskGroup.open()) {
                group.createTask(after(10, () -> group.createTask(after(10, () -> log("late")))));
            }
            log("left");
        }));
        assertLog("20 late", "20 left");
    }

    @Test
    void aFailureCancelsTheOthersAndTheBodyAndCarriesFurtherOnes() {
        IOException second = new IOException("second");
        IOException third = new IOException("third");
        loop.run(logOutcome(grouped(messy(30, third), failAfter(10, failure), tidy("a", 5), messy(20, second))));
        assertLog("15 a cleaned up", "40 threw failure");
        assertThat(failure.getSuppressed()).asList().containsExactly(second, third);
    }

    @Test
    void theBodysFailureCancelsTheTasks() {
        loop.run(logOutcome(grouped(failAfter(10, failure), tidy("a", 5))));
        assertLog("15 a cleaned up", "15 threw failure");
    }

    @Test
    void aBodyThatAwaitsTheFailingTaskIsCancelledAllTheSame() {
        loop.run(logOutcome(async(() -> {
            try (var group = TaskGroup.open()) {
                try {
                    await(group.createTask(failAfter(10, failure)), IOException.class);
                } catch (IOException e) {
                    log("wrong: the body went on");
                }
            }
        })));
        assertLog("10 threw failure");
        assertThat(failure.getSuppressed()).isEmpty();
    }

    @Test
    void aTaskThatTheBodyAwaitsIsCancelledOnce() {
        loop.run(logOutcome(async(() -> {
            try (var group = TaskGroup.open()) {
                group.createTask(failAfter(10, failure));
                await(group.createTask(tidy("a", 5)));
            }
        })));
        assertLog("15 a cleaned up", "15 threw failure");
    }

    @Test
    void aTaskCancelledOnItsOwnIsNoFailure() {
        loop.run(async(() -> {
            try (var group = TaskGroup.open()) {
                createTask(after(10, group.createTask(tidy("a", 5))::cancel));
                group.createTask(after(30, () -> log("other")));
            }
        }));
        assertLog("15 a cleaned up", "30 other");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 100})
    void anOutsideCancelWinsOverAFailure(long bodyMs) {
        runCancelling(grouped(sleepMs(bodyMs), tidy("a", 20), messy(5, failure)), 10);
        assertLog("30 a cleaned up", "30 reported failure", "30 threw CancelledError");
    }

    @Test
    void anUnwindingGroupPassesOnAnOutsideCancel() {
        runCancelling(grouped(tidy("body", 100), failAfter(10, failure), tidy("a", 100)), 20);
        assertLog("20 reported failure", "20 threw CancelledError");
    }

    @Test
    void anOutsideCancelThatTheBodySwallowsIsNotLost() {
        runCancelling(grouped(stubborn(5), tidy("a", 5)), 10);
        assertLog("20 a cleaned up", "20 threw CancelledError");
    }

    @Test
    void aGroupStartsNothingWhileItUnwindsAndRefusesTasksAfterItsEnd() {
        loop.run(async(() -> {
            TaskGroup group = TaskGroup.open();
            createTask(after(12, () -> group.createTask(announce("wrong"))));
            await(logOutcome(async(() -> {
                try (group) {
                    group.createTask(failAfter(10, failure));
                    group.createTask(tidy("a", 5));
                }
            })));
            assertThrows(IllegalStateException.class, () -> group.createTask(announce("wrong")));
        }));
        assertLog("15 a cleaned up", "15 threw failure");
    }

    @Test
    void theStatementsOwnCatchTakesTheTimeoutAfterTheCleanup() {
        loop.run(async(() -> {
            try (var deadline = Timeout.after(0.01)) {
                await(tidy("a", 5));
            } catch (TimeoutError e) {
                log(e.getStackTrace()[0].getMethodName());
            }
        }));
        assertLog("15 a cleaned up", "15 tidy");
    }

    @Test
    void anInnerScopeLetsTheOuterOnesCancelPass() {
        loop.run(logOutcome(within(10, logOutcome(within(12, tidy("a", 5))))));
        assertLog("15 a cleaned up", "15 threw CancelledError", "15 got null");
    }

    @Test
    void anOuterScopeSeesTheInnerOnesTimeoutAsAFailure() {
        loop.run(logOutcome(within(100, logOutcome(within(10, sleep(60))))));
        assertLog("10 threw TimeoutError", "10 got null");
    }

    @Test
    void aTimeoutAroundAGroupWaitsForItsTasks() {
        loop.run(logOutcome(within(10, grouped(done(), tidy("a", 5)))));
        assertLog("15 a cleaned up", "15 threw TimeoutError");
    }

    @Test
    void anOutsideCancelIsNeitherATimeoutNorLost() {
        runCancelling(within(10, messy(20, failure)), 5);
        assertLog("25 reported failure", "25 threw CancelledError");
    }

    @Test
    void aDeadlineCanBeMovedEvenInTheTurnWhenItFallsDue() {
        loop.run(logOutcome(async(() -> {
            try (var deadline = Timeout.after(0)) {
                deadline.reschedule(Duration.ofMillis(10));
                await(sleepMs(5));
                deadline.reschedule(Duration.ofMillis(20));
                await(sleep(60));
            }
        })));
        assertLog("25 threw TimeoutError");
    }

    @Test
    void aScopeThatIsNeverClosedIsReported() {
        List<String> warnings = new ArrayList<>();
        loop.setExceptionHandler((source, context) -> warnings.add(context.message()));
        loop.run(async(() -> {
            await(createTask(async(() -> Timeout.after(1.0))).named("forgetful"));
        }));
        assertThat(warnings).hasSize(1);
        assertThat(warnings.get(0)).startsWith("forgetful ended with a Timeout or TaskGroup still open");
    }

    @Test
    void aTaskStartsWithItsCreatorsLocalsAndKeepsItsOwn() {
        TaskLocal<String> user = new TaskLocal<>();
        loop.run(async(() -> {
            user.set("ann");
            Task<Void> child = createTask(async(() -> {
                log(user.get());
                user.set("bob");
                await(gather(after(5, () -> log(user.get()))));
            }));
            user.set("cy");
            await(child);
            log(user.get());
        }));
        assertLog("0 ann", "5 bob", "5 cy");
        assertThat(user.get()).isNull();
    }
}
