package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Other executors run on the loop"
 */
@SuppressWarnings({"FutureReturnValueIgnored", "blocking-call"})
final class OtherExecutorsTest {
    private static final Executor LATER = CompletableFuture.delayedExecutor(1, TimeUnit.HOURS);
    private static final TaskLocal<String> REQUEST = new TaskLocal<>();

    private static SimulationFailure failureOf(Scenario scenario) {
        return assertThrows(SimulationFailure.class, () -> Simulation.create().explore(scenario));
    }

    @AsyncTest
    void aFuturesTimersAndPoolRunOnTheLoop(Loop loop) {
        assertThat(await(CompletableFuture.supplyAsync(Thread::currentThread, LATER)))
                .isEqualTo(Thread.currentThread());
        Thread pooled = await(CompletableFuture.supplyAsync(() -> 1).thenApplyAsync(one -> Thread.currentThread()));
        assertThat(pooled).isEqualTo(Thread.currentThread());
        assertThat(await(new CompletableFuture<String>().completeOnTimeout("late", 1, TimeUnit.HOURS)))
                .isEqualTo("late");
        Throwable failure =
                await(new CompletableFuture<Void>().orTimeout(1, TimeUnit.HOURS).handle((value, thrown) -> thrown));
        assertThat(failure).isInstanceOf(TimeoutException.class);
        assertThat(loop.time()).isEqualTo(Duration.ofHours(3));
    }

    @AsyncTest
    void aBlockingCallOfATestMayWaitForARealPool() {
        assertThat(await(toThread(() -> CompletableFuture.supplyAsync(() -> 1).join())))
                .isEqualTo(1);
    }

    @Test
    void aSingleThreadKeepsItsOrderAndAPoolDoesNot() {
        assertThat(ordersOn(Executors.newSingleThreadExecutor())).containsExactly("abc");
        assertThat(ordersOn(Executors.newSingleThreadScheduledExecutor())).containsExactly("abc");
        assertThat(ordersOn(Executors.newFixedThreadPool(3))).hasSize(6);
    }

    private static Set<String> ordersOn(ExecutorService executor) {
        Set<String> orders = new HashSet<>();
        Simulation.create()
                .runs(300)
                .explore(world -> async(() -> {
                    StringBuilder order = new StringBuilder();
                    List.of("a", "b", "c").forEach(letter -> executor.execute(() -> order.append(letter)));
                    await(sleep(1));
                    orders.add(order.toString());
                }));
        executor.shutdown();
        return orders;
    }

    @AsyncTest
    void aPeriodicJobRunsUntilItIsCancelledOrItsExecutorIsShutDown() {
        ScheduledExecutorService executor = Executors.newScheduledThreadPool(1);
        AtomicInteger cancelled = new AtomicInteger();
        AtomicInteger shutDown = new AtomicInteger();
        ScheduledFuture<?> job = executor.scheduleAtFixedRate(cancelled::incrementAndGet, 2, 2, TimeUnit.SECONDS);
        executor.scheduleWithFixedDelay(shutDown::incrementAndGet, 2, 2, TimeUnit.SECONDS);
        await(sleep(7));
        job.cancel(true);
        await(sleep(4));
        executor.shutdown();
        await(sleep(60));
        assertThat(List.of(cancelled.get(), shutDown.get())).isEqualTo(List.of(3, 5));
    }

    @Test
    void aJobHasNoContextButStaysOnItsHost() {
        Simulation.create()
                .runs(20)
                .explore(world -> async(() -> {
                    List<String> seen = new ArrayList<>();
                    world.host("db", async(() -> {
                        REQUEST.set("mine");
                        CompletableFuture.runAsync(() -> seen.add("sees " + REQUEST.get()));
                        LATER.execute(() -> seen.add("outlives the crash"));
                    }));
                    await(sleep(1));
                    world.crash("db");
                    await(sleep(Duration.ofHours(2)));
                    assertThat(seen).containsExactly("sees null");
                }));
    }

    @Test
    void theStoryNamesAJob() {
        assertThat(failureOf(world -> async(() -> await(new CompletableFuture<Void>().orTimeout(2, TimeUnit.SECONDS))))
                        .getMessage())
                .containsMatch("2.000 s +orTimeout-1 +ends");
    }

    @Test
    void aTimerIsRefusedEvenIfThatIsCaught() {
        Timer timer = new Timer(true);
        TimerTask nothing = new TimerTask() {
            @Override
            public void run() {}
        };
        SimulationFailure failure = failureOf(world ->
                async(() -> assertThrows(IllegalStateException.class, () -> timer.schedule(nothing, 1))));
        timer.cancel();
        assertThat(failure).hasMessageThat().contains("can't control the work that is given to a java.util.Timer");
    }

    @Test
    void aJoinThatCouldNeverEndIsRefused() {
        assertThat(failureOf(world ->
                        async(() -> CompletableFuture.runAsync(() -> {}).join())))
                .hasMessageThat()
                .contains("This blocks the loop");
    }
}
