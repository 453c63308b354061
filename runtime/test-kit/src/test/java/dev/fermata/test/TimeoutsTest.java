package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.fermata.Loop;
import dev.fermata.Promise;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/**
 * An async test after a timeout on a separate thread.
 *
 * @see "Semantics: An async test fails as a run does"
 */
final class TimeoutsTest {
    private static final ThreadLocal<Boolean> ASKED_FOR = ThreadLocal.withInitial(() -> false);
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();
    private static final Semaphore TIME_IS_UP = new Semaphore(0);
    private static final Semaphore UNBLOCKED = new Semaphore(0);
    private static final Semaphore SERVER_STOPPED = new Semaphore(0);

    /** Does what JUnit's separate thread does, but when the test says so, since a clock could strike too early. */
    static final class TimeoutOnCue implements InvocationInterceptor {
        @Override
        public void interceptTestMethod(
                Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws TimeoutException {
            Thread separate = new Thread(() -> {
                try {
                    call.proceed();
                } catch (Throwable unheard) {
                    // JUnit has stopped listening.
                }
            });
            separate.setDaemon(true);
            separate.start();
            TIME_IS_UP.acquireUninterruptibly();
            separate.interrupt();
            throw new TimeoutException();
        }
    }

    @EnabledIf("isAskedFor")
    @ExtendWith(TimeoutOnCue.class)
    static final class TimingOut {
        static boolean isAskedFor() {
            return ASKED_FOR.get();
        }

        @BeforeEach
        @AsyncBody
        void startAServer() {
            createTask(async(() -> {
                try {
                    await(new Promise<Void>());
                } finally {
                    EVENTS.add("server stops");
                    SERVER_STOPPED.release();
                }
            }));
            await(sleep(0));
        }

        @AsyncTest(realTime = true)
        void waits() {
            try {
                TIME_IS_UP.release();
                await(new Promise<Void>());
            } finally {
                await(sleep(0.1));
                EVENTS.add("test ends");
            }
        }

        @AsyncTest
        @SuppressWarnings("blocking-call")
        void blocks() {
            TIME_IS_UP.release();
            UNBLOCKED.acquireUninterruptibly();
            EVENTS.add("test ends");
        }

        @AsyncTest(realTime = true)
        void leavesCleanupThatHangs() {
            createTask(async(() -> {
                try {
                    TIME_IS_UP.release();
                    await(new Promise<Void>());
                } finally {
                    await(new Promise<Void>());
                }
            }));
            await(new Promise<Void>());
        }

        @AfterEach
        @AsyncBody
        void tearDown(Loop loop) {
            await(sleep(0));
            EVENTS.add(getEventLoop().equals(loop) ? "tear-down" : "tear-down on another loop");
        }
    }

    /** Returns what is suppressed on the timeout. */
    private static String timeOut(String method) {
        EVENTS.clear();
        SERVER_STOPPED.drainPermits();
        ASKED_FOR.set(true);
        Throwable failure = EngineTestKit.engine("junit-jupiter")
                .selectors(selectMethod(TimingOut.class, method))
                .execute()
                .testEvents()
                .finished()
                .list()
                .get(0)
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
        ASKED_FOR.remove();
        assertThat(failure).isInstanceOf(TimeoutException.class);
        return Arrays.toString(failure.getSuppressed());
    }

    @Test
    void theTestEndsThenItsTearDownRunsThenItsTasksStop() {
        assertThat(timeOut("waits")).containsMatch("(?s)The tasks stood at.*TimingOut.waits");
        assertThat(EVENTS)
                .containsExactly("test ends", "tear-down", "server stops")
                .inOrder();
    }

    @Test
    void aStepThatIgnoresInterruptsHoldsUpOnlyItsOwnLoop() {
        assertThat(timeOut("blocks")).contains("ignores interrupts");
        assertThat(EVENTS).containsExactly("tear-down on another loop");

        UNBLOCKED.release();
        SERVER_STOPPED.acquireUninterruptibly();
        assertThat(EVENTS)
                .containsExactly("tear-down on another loop", "test ends", "server stops")
                .inOrder();
    }

    @Test
    void cleanupThatHangsAfterATimeoutDoesNotHangTheBuild() {
        assertThat(timeOut("leavesCleanupThatHangs")).contains("still cleaning up");
        SERVER_STOPPED.acquireUninterruptibly();
        assertThat(EVENTS).containsExactly("tear-down", "server stops").inOrder();
    }
}
