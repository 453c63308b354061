package dev.fermata.rules.inspect;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A stack trace shows the awaiting callers"
 */
final class StackTraceRulesTest extends Scenario {
    /** The names of the methods that a trace shows above the loop. */
    private static List<String> methodsOf(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().equals(Loop.class.getName()))
                .map(StackTraceElement::getMethodName)
                .toList();
    }

    private Throwable failureOf(Coroutine<?> main) {
        return assertThrows(Throwable.class, () -> loop.run(main));
    }

    @Async
    private static Coroutine<Void> outer(Awaitable<?> awaitable) {
        await(awaitable);
        return done();
    }

    @Async
    private static Coroutine<Void> middle(boolean suspendFirst, Coroutine<?> callee) {
        if (suspendFirst) {
            await(sleep(1));
        }
        await(callee);
        return done();
    }

    @Async
    private static Coroutine<Void> thrower(boolean suspendFirst, boolean suspendInFinally) {
        if (suspendFirst) {
            await(sleep(1));
        }
        try {
            throw new IllegalStateException();
        } finally {
            if (suspendInFinally) {
                await(sleep(1));
            }
        }
    }

    @Async
    private static Coroutine<List<String>> catcher() {
        await(sleep(1));
        try {
            await(thrower(false, false));
            return result(List.of());
        } catch (IllegalStateException e) {
            return result(methodsOf(e));
        }
    }

    @Async
    private static Coroutine<Void> descend(int levels) {
        return levels == 0 ? thrower(true, false) : descend(levels - 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void showsTheThrowThenEachCallerOnceWhereverTheySuspended(int suspensions) {
        Coroutine<Void> thrower = thrower((suspensions & 1) != 0, (suspensions & 2) != 0);
        assertThat(methodsOf(failureOf(outer(middle((suspensions & 4) != 0, thrower)))))
                .containsExactly("thrower", "middle", "outer")
                .inOrder();
    }

    @Test
    void suspendedCallersShowTheSameFileAndLineAsRunningOnes() {
        Throwable direct = failureOf(outer(middle(false, thrower(false, false))));
        Coroutine<Void> suspending = outer(middle(false, thrower(true, false)));
        Throwable resumed =
                assertThrows(Throwable.class, () -> Loop.withVirtualTime().run(suspending));
        assertThat(Arrays.copyOf(resumed.getStackTrace(), 3)).isEqualTo(Arrays.copyOf(direct.getStackTrace(), 3));
        assertThat(resumed.getStackTrace()[1].getFileName()).isEqualTo("StackTraceRulesTest.java");
    }

    @Test
    void aFailureCaughtWithoutASuspensionShowsTheSuspendedCallersToo() {
        assertThat(loop.run(awaiting(catcher())))
                .containsExactly("thrower", "catcher", "awaiting")
                .inOrder();
    }

    @Test
    void awaitingAFailedTaskLeavesItsTraceAlone() {
        Throwable thrown = failureOf(async(() -> await(outer(createTask(middle(false, thrower(true, false)))))));
        assertThat(methodsOf(thrown)).containsExactly("thrower", "middle").inOrder();
    }

    @Test
    void aTimeoutShowsWhereTheAwaitableWasWaiting() {
        assertThat(methodsOf(failureOf(outer(waitForMs(middle(false, valueAfter(100, "late")), 5)))))
                .containsExactly("valueAfter", "middle", "outer")
                .inOrder();
    }

    @Test
    void aTimeoutShowsWhereAnAwaitedTaskWasWaiting() {
        Throwable thrown = failureOf(async(() -> await(waitForMs(outer(createTask(valueAfter(100, "late"))), 5))));
        assertThat(methodsOf(thrown).subList(0, 2))
                .containsExactly("valueAfter", "outer")
                .inOrder();
    }

    @Test
    void aCancellationShowsWhereTheTaskWasWaiting() {
        Throwable thrown = failureOf(async(() -> {
            Task<Void> task = createTask(outer(valueAfter(100, "late")));
            createTask(after(5, task::cancel));
            await(task);
        }));
        assertThat(methodsOf(thrown)).containsExactly("valueAfter", "outer").inOrder();
    }

    @Test
    void theTraceOfAVeryDeepFailureIsCapped() {
        List<String> methods = methodsOf(failureOf(descend(100_000)));
        assertThat(methods.get(0)).isEqualTo("thrower");
        assertThat(methods).hasSize(1 + 1024);
    }
}
