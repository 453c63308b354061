package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.rules.support.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: An await reads as a blocking call"
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: Reports go to the exception handler"
 */
final class ExceptionRulesTest extends Scenario {
    @Test
    void aCatchAroundAnAwaitGetsTheSameObjectCheckedOrNot() {
        List<Throwable> thrown = List.of(failure, new IllegalStateException(), new AssertionError());
        List<Throwable> caught = new ArrayList<>();
        loop.run(async(() -> {
            for (Throwable each : thrown) {
                try {
                    await(awaiting(failAfter(1, each)), IOException.class);
                } catch (IOException | IllegalStateException | AssertionError e) {
                    caught.add(e);
                }
            }
        }));
        assertThat(caught).isEqualTo(thrown);
    }

    @Test
    void aTaskThrowsItsExceptionAtEveryAwait() {
        loop.run(async(() -> {
            Task<String> task = createTask(failAfter(5, failure));
            await(gather(logOutcome(task), logOutcome(task)));
            await(logOutcome(task));
            assertThat(assertThrows(IOException.class, task::resultNow)).isSameInstanceAs(failure);
        }));
        assertLog("5 threw failure", "5 threw failure", "5 threw failure");
    }

    @Test
    void whatTheCallOfCreateTaskThrowsIsTheTasksFailure() {
        Callable<Coroutine<String>> call = () -> {
            throw failure;
        };
        loop.run(async(() -> await(logOutcome(createTask(call)))));
        assertLog("0 threw failure");
    }

    @Test
    void byDefaultTheTraceGoesToSystemErrAndTheLoopGoesOn() {
        loop.setExceptionHandler(null);
        assertThat(errorOutputOfAnUnawaitedFailure())
                .containsMatch("(?s)worker failed.*IOException: failure\\s+at dev.fermata.rules");
    }

    @Test
    void theReportComesOnceAfterTheReadyTasksAndBeforeLaterTimersAndALaterAwaitStillThrows() {
        loop.run(async(() -> {
            Task<String> task = createTask(failAtOnce(failure));
            createTask(announce("ready"));
            await(sleep(Duration.ofNanos(1)));
            log("timer");
            await(logOutcome(task));
        }));
        assertLog("0 ready", "0 reported failure", "0 timer", "0 threw failure");
    }

    @Test
    void aTaskThatWasReadyAtTheFailureCanStillTakeIt() {
        loop.run(async(() -> {
            Task<String> task = createTask(failAtOnce(failure));
            await(sleep(0));
            await(logOutcome(task));
            await(sleep(1));
        }));
        assertLog("0 threw failure");
    }

    @Test
    void theReportComesAtTheEndOfTheRunIfThatIsSooner() {
        loop.run(async(() -> {
            createTask(failAtOnce(failure));
            await(sleep(0));
            log("main ends");
        }));
        assertLog("0 main ends", "0 reported failure");
    }

    @Test
    void cancelledTasksMainAndDeliveredChildrenAreNotReported() {
        Coroutine<String> main = async(() -> {
            createTask(sleep(60)).cancel();
            await(gatherSettled(gather(failAfter(1, failure)), waitFor(createTask(failAfter(1, failure)), 1)));
            return await(failAfter(1, failure));
        });
        assertThrows(IOException.class, () -> loop.run(main));
        assertLog();
    }

    @Test
    void aFailedPromiseThatNobodyAwaitedIsReportedAtTheEnd() {
        Promise<String> ignored = new Promise<>();
        loop.run(async(() -> {
            Promise<String> awaitedLate = new Promise<>();
            awaitedLate.fail(new IOException("late"));
            ignored.fail(failure);
            new Promise<String>().cancel();
            await(sleepMs(5));
            await(logOutcome(awaitedLate));
        }));
        assertLog("5 threw late", "5 reported failure");
        assertThat(reports.get(0).future()).hasValue(ignored);
        assertThat(reports.get(0).task()).isEmpty();
    }

    @Test
    void aHandlerReplacesTheDefaultAndGetsTheMessageExceptionAndTask() {
        assertThat(errorOutputOfAnUnawaitedFailure()).isEmpty();
        ExceptionContext context = reports.get(0);
        assertThat(context.message()).contains("worker");
        assertThat(context.exception()).hasValue(failure);
        assertThat(context.task().map(Task::name)).hasValue("worker");
    }

    @Test
    void aWarningHasNoException() {
        ExceptionContext warning = new ExceptionContext("careful", Optional.empty(), Optional.empty());
        loop.setExceptionHandler((reporter, context) -> {
            reports.add(context);
            reporter.defaultExceptionHandler(context);
        });
        assertThat(errorOutputOf(() -> loop.callExceptionHandler(warning)).strip())
                .isEqualTo("careful");
        assertThat(reports).containsExactly(warning);
    }

    @Test
    void ifTheHandlerThrowsBothExceptionsGoToSystemErrAndTheLoopGoesOn() {
        loop.setExceptionHandler((reporter, context) -> {
            throw new IllegalStateException("handler bug");
        });
        assertThat(errorOutputOfAnUnawaitedFailure()).containsMatch("(?s)IOException: failure.*handler bug");
    }

    @Test
    void whenDoneQueuesItsCallbacksAndReportsWhatTheyThrow() {
        loop.run(async(() -> {
            Task<String> task = createTask(valueAfter(5, "value"));
            task.whenDone(outcome -> {
                throw unchecked(failure);
            });
            await(task);
            task.whenDone(this::log);
            log("registered");
        }));
        assertLog("5 reported failure", "5 registered", "5 Success[value=value]");
    }

    private String errorOutputOfAnUnawaitedFailure() {
        Coroutine<String> main = async(() -> {
            createTask(failAtOnce(failure)).named("worker");
            return await(valueAfter(5, "went on"));
        });
        return errorOutputOf(() -> assertThat(loop.run(main)).isEqualTo("went on"));
    }

    private static String errorOutputOf(Runnable action) {
        PrintStream original = System.err;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true, StandardCharsets.UTF_8));
        try {
            action.run();
        } finally {
            System.setErr(original);
        }
        return captured.toString(StandardCharsets.UTF_8);
    }
}
