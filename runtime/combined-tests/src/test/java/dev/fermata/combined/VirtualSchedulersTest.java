package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.mutiny.MutinyAsync.await;
import static dev.fermata.reactor.ReactorAsync.await;

import dev.fermata.Loop;
import dev.fermata.test.AsyncTest;
import dev.fermata.test.Simulation;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Checks these rules.
 *
 * @see "Semantics: Other executors run on the loop"
 * @see "Semantics: Clocks and random numbers follow the loop"
 */
final class VirtualSchedulersTest {
    private static final Scheduler KEPT = Schedulers.boundedElastic();
    private static final Duration HOUR = Duration.ofHours(1);

    @AsyncTest
    void reactorsTimersRunInTheLoopsTime(Loop loop) {
        var elapsed = await(Mono.delay(HOUR).elapsed());
        assertThat(elapsed.getT1()).isEqualTo(HOUR.toMillis());
        var timedOut = await(Mono.<String>never().timeout(HOUR, Mono.just("late")));
        assertThat(timedOut).isEqualTo("late");
        var ticks = await(Flux.interval(HOUR, Schedulers.single()).take(3).collectList());
        assertThat(ticks).isEqualTo(List.of(0L, 1L, 2L));
        var thread = await(Mono.fromCallable(Thread::currentThread).subscribeOn(KEPT));
        assertThat(thread).isEqualTo(Thread.currentThread());
        assertThat(loop.time()).isEqualTo(HOUR.multipliedBy(5));
    }

    @AsyncTest
    void mutinysTimersAndPoolRunInTheLoopsTime(Loop loop) {
        var timedOut =
                await(Uni.createFrom().<String>nothing().ifNoItem().after(HOUR).recoverWithItem("late"));
        assertThat(timedOut).isEqualTo("late");
        var thread = await(
                Uni.createFrom().item(Thread::currentThread).runSubscriptionOn(Infrastructure.getDefaultExecutor()));
        assertThat(thread).isEqualTo(Thread.currentThread());
        assertThat(loop.time()).isEqualTo(HOUR);
    }

    @Test
    void aWorkerKeepsItsOrderAndDisposingCancels() {
        Simulation.create()
                .runs(200)
                .explore(world -> async(() -> {
                    var items = await(
                            Flux.range(0, 9).publishOn(Schedulers.parallel(), 2).collectList());
                    assertThat(items).isEqualTo(List.of(0, 1, 2, 3, 4, 5, 6, 7, 8));
                    List<String> ran = new ArrayList<>();
                    var worker = KEPT.createWorker();
                    worker.schedule(() -> ran.add("c"), 1, TimeUnit.SECONDS);
                    worker.schedule(() -> ran.add("d"), 1, TimeUnit.SECONDS);
                    worker.schedule(() -> ran.add("a"));
                    worker.schedule(() -> ran.add("disposed")).dispose();
                    worker.schedule(() -> ran.add("b"));
                    worker.schedule(() -> ran.add("too late"), 3, TimeUnit.SECONDS);
                    await(sleep(2));
                    worker.dispose();
                    await(sleep(2));
                    assertThat(ran).isEqualTo(List.of("a", "b", "c", "d"));
                }));
    }

    private static List<Duration> backOffs(long seed) {
        List<Duration> ends = new ArrayList<>();
        Simulation.create()
                .seed(seed)
                .runs(1)
                .explore(world -> async(() -> {
                    await(Mono.<String>error(new IOException())
                            .retryWhen(Retry.backoff(4, HOUR))
                            .onErrorReturn("gave up"));
                    Duration reactor = getEventLoop().time();
                    await(Uni.createFrom()
                            .<String>failure(new IOException())
                            .onFailure()
                            .retry()
                            .withBackOff(HOUR, HOUR.multipliedBy(100))
                            .atMost(4)
                            .onFailure()
                            .recoverWithItem("gave up"));
                    ends.add(reactor);
                    ends.add(getEventLoop().time().minus(reactor));
                }));
        return ends;
    }

    @Test
    void theSeedPicksTheJitterOfABackOff() {
        List<Duration> first = backOffs(1);
        assertThat(backOffs(1)).isEqualTo(first);
        assertThat(backOffs(2)).containsNoneIn(first);
    }

    @Test
    void outsideARunTheSchedulersKeepTheirThreads() {
        Mono<Thread> thread = Mono.fromCallable(Thread::currentThread).subscribeOn(Schedulers.parallel());
        Simulation.create()
                .runs(1)
                .explore(world -> async(() -> {
                    var used = await(thread);
                    assertThat(used).isEqualTo(Thread.currentThread());
                }));
        assertThat(thread.block().getName()).startsWith("parallel-");
    }
}
