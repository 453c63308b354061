package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each test runs on the JDK's executor and on a Netty event loop.
 *
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: Loops on one host are independent"
 */
@ParameterizedClass
@ValueSource(strings = {"JDK", "Netty"})
@SuppressWarnings("FutureReturnValueIgnored")
final class HostRulesTest {
    private final ScheduledExecutorService host;
    private final Loop loop;
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> stage = new CompletableFuture<>();

    HostRulesTest(String kind) {
        host = kind.equals("JDK")
                ? Executors.newSingleThreadScheduledExecutor()
                : new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next();
        loop = settled(Loop.on(host));
    }

    @AfterEach
    void stop() {
        loop.shutdown().join();
        host.shutdown();
    }

    /** Gives the loop's ready tasks their turn. */
    private static Loop settled(Loop loop) {
        loop.submit(sleep(0)).join();
        return loop;
    }

    /** Runs the action as the host's own code, and checks what happened before and after it returned. */
    private void assertHostCallLogs(Runnable action, String... lines) throws Exception {
        host.submit(() -> {
                    action.run();
                    log.add("returned");
                })
                .get();
        settled(loop);
        assertThat(log).containsExactlyElementsIn(lines).inOrder();
    }

    @Async
    private Coroutine<Void> logging(Coroutine<String> wait) {
        try {
            log.add(await(wait));
        } catch (Throwable thrown) {
            log.add(thrown.getClass().getSimpleName());
            throw thrown;
        }
        return done();
    }

    private CompletableFuture<Void> waiting(Loop on, Coroutine<String> wait) {
        CompletableFuture<Void> waiter = on.submit(logging(wait));
        settled(on);
        return waiter;
    }

    @Test
    void aStagesWaiterRunsBeforeCompleteReturns() throws Exception {
        waiting(loop, Asyncio.from(stage));
        assertHostCallLogs(() -> stage.complete("woke"), "woke", "returned");
    }

    @Test
    void aWaiterBehindATimeoutAndARaceRunsBeforeCompleteReturns() throws Exception {
        waiting(loop, waitFor(race(Asyncio.from(stage), new Promise<>()), 3600.0));
        assertHostCallLogs(() -> stage.complete("woke"), "woke", "returned");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aContinuationsWaiterRunsBeforeResumeOrFailReturns(boolean resumes) throws Exception {
        AtomicReference<Continuation<String>> continuation = new AtomicReference<>();
        waiting(loop, suspend(continuation::set));
        if (resumes) {
            assertHostCallLogs(() -> continuation.get().resume("woke"), "woke", "returned");
        } else {
            assertHostCallLogs(() -> continuation.get().fail(new IOException()), "IOException", "returned");
        }
    }

    @Test
    void aMethodThatReturnsAFutureRunsUpToItsFirstSuspension() throws Exception {
        assertHostCallLogs(
                () -> Scenario.futureOf(async(() -> {
                    log.add("began");
                    await(sleep(0));
                    log.add("went on");
                })),
                "began",
                "returned",
                "went on");
    }

    @Test
    void executeOnlyQueues() throws Exception {
        assertHostCallLogs(() -> loop.execute(() -> log.add("ran")), "returned", "ran");
    }

    @Test
    void submitOnlyQueues() throws Exception {
        assertHostCallLogs(() -> loop.submit(logging(result("ran"))), "returned", "ran");
    }

    @Test
    void cancelOnlyQueues() throws Exception {
        Task<Void> task = loop.submit(async(() -> createTask(logging(Asyncio.from(stage)))))
                .join();
        settled(loop);
        assertHostCallLogs(task::cancel, "returned", "CancelledError");
    }

    @Test
    void cancellingATasksFutureOnlyQueues() throws Exception {
        CompletableFuture<Void> waiter = waiting(loop, Asyncio.from(stage));
        assertHostCallLogs(() -> waiter.cancel(true), "returned", "CancelledError");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void callsInsideATaskOnlyQueueEvenForAnotherLoopOfTheThread(boolean sameLoop) {
        CompletableFuture<Void> waiter = waiting(loop, Asyncio.from(stage));
        Loop caller = sameLoop ? loop : Loop.on(host);
        caller.submit(async(() -> {
                    stage.complete("woke");
                    CompletableFuture<Void> called = Scenario.futureOf(logging(result("began")));
                    log.add("returned");
                    await(gather(Asyncio.from(called), Asyncio.from(waiter)));
                }))
                .join();
        caller.shutdown().join();
        assertThat(log).containsExactly("returned", "woke", "began");
        assertThat(log.get(0)).isEqualTo("returned");
    }

    @Test
    void aCallGoesToTheOldestLiveLoopOfTheThread() throws Exception {
        Loop second = settled(Loop.on(host));
        Loop third = settled(Loop.on(host));
        Callable<Loop> call =
                () -> Scenario.futureOf(async(() -> getEventLoop())).getNow(null);

        assertThat(host.submit(call).get()).isSameInstanceAs(loop);
        loop.shutdown().join();
        assertThat(host.submit(call).get()).isSameInstanceAs(second);
        second.shutdown().join();
        third.shutdown().join();
    }

    @Test
    void insideATaskTheCurrentLoopIsItsOwn() throws Exception {
        Loop second = Loop.on(host);
        CompletableFuture<List<Loop>> seen = second.submit(async(() -> {
            await(stage);
            return List.of(
                    getEventLoop(),
                    await(createTask(async(() -> getEventLoop()))),
                    await(Scenario.futureOf(async(() -> getEventLoop()))));
        }));
        settled(second);
        host.submit(() -> stage.complete("go")).get();
        assertThat(seen.join()).containsExactly(second, second, second);
        second.shutdown().join();
    }

    @Test
    void shuttingOneLoopDownLeavesTheOthersTasksRunning() throws Exception {
        Loop second = Loop.on(host);
        waiting(loop, Asyncio.from(stage));
        waiting(second, Asyncio.from(new CompletableFuture<>()));
        second.shutdown().join();
        assertHostCallLogs(() -> stage.complete("woke"), "CancelledError", "woke", "returned");
    }
}
