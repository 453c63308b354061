package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static dev.fermata.reactor.ReactorAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.Permit;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.FlowAdapters;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/**
 * What the rules across a framework's types say beyond the conformance suite.
 *
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A stack trace shows the awaiting callers"
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: A method that returns a future starts a task"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 * @see "Semantics: A returned publisher is cold"
 * @see "Semantics: A direct await is a call"
 * @see "Semantics: Behind operators, a body is a child"
 * @see "Semantics: A child's cleanup comes first"
 * @see "Semantics: Each task has its own context"
 * @see "Semantics: A framework's context goes both ways"
 * @see "Semantics: A host that ends doesn't skip cleanup"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
@SuppressWarnings("swallowed-cancellation")
final class AcrossTypesTest {
    private static final TaskLocal<String> TENANT = new TaskLocal<>();
    private static final ThreadLocal<String> CARRIED = new ThreadLocal<>();
    private static final Object WRITTEN = "written";
    private static final Object GONE = "gone";
    private static final Duration HOUR = Duration.ofHours(1);

    static {
        TaskLocal.carry(CARRIED);
    }

    private final Loop loop = Loop.withVirtualTime();
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Async
    private Mono<String> tidy(long ms) {
        try {
            await(sleepMs(ms));
            return Mono.just("value");
        } finally {
            await(sleepMs(5));
            log.add("cleaned up");
        }
    }

    @Async
    private static Mono<String> whoAmI() {
        await(sleep(0));
        return Mono.just(TENANT.get() + " " + CARRIED.get());
    }

    @Async
    private static Mono<String> taskName() {
        return Mono.just(currentTask().name());
    }

    private static void become(String name) {
        TENANT.set(name);
        CARRIED.set(name);
    }

    @Test
    void anAssemblyHookWrapsASubscriptionAndLeavesADirectAwaitACall() {
        Hooks.onEachOperator("test", Operators.liftPublisher((source, subscriber) -> {
            if (source.getClass().getName().startsWith("dev.fermata.")) {
                log.add("hook");
            }
            return subscriber;
        }));
        try {
            assertThat(loop.run(
                            async(() -> await(taskName()).equals(currentTask().name()))))
                    .isTrue();
            assertThat(log).isEmpty();
            taskName().block();
            assertThat(log).containsExactly("hook");
        } finally {
            Hooks.resetOnEachOperator("test");
        }
    }

    @Async
    private Flux<Integer> counting() {
        become("generator");
        try {
            for (int i = 0; ; i++) {
                log.add("made " + i + " as " + TENANT.get() + " " + CARRIED.get());
                emit(i);
                await(sleep(1));
            }
        } finally {
            await(sleep(1));
            log.add("cleaned up as " + TENANT.get() + " " + CARRIED.get());
        }
    }

    @Test
    void anIteratedBodyRunsInStepWithItsConsumerAndInAContextOfItsOwn() {
        loop.run(async(() -> {
            become("consumer");
            for (int item : awaitEach(iterate(counting()))) {
                log.add("got " + item + " as " + TENANT.get() + " " + CARRIED.get());
                if (item == 1) {
                    break;
                }
            }
            log.add("left as " + TENANT.get() + " " + CARRIED.get());
        }));
        assertThat(log)
                .containsExactly(
                        "made 0 as generator generator",
                        "got 0 as consumer consumer",
                        "made 1 as generator generator",
                        "got 1 as consumer consumer",
                        "cleaned up as generator generator",
                        "left as consumer consumer")
                .inOrder();
    }

    @Test
    void aNextThatTimesOutLeavesSuchABodyRunning() {
        loop.run(async(() -> {
            AsyncIterator<Integer> items = iterate(counting(), 1);
            assertThat(await(items.next())).hasValue(0);
            assertThat(await(gatherSettled(waitForMs(items.next(), 1))).get(0)).isInstanceOf(Outcome.Failure.class);
            assertThat(await(items.next())).hasValue(1);
            await(items.stop());
            assertThat(log).contains("cleaned up as generator generator");
        }));
    }

    @Test
    void aSubscriptionWithAContextTakesNothingFromATaskThatEmitsToIt() {
        Sinks.One<String> event = Sinks.one();
        CompletableFuture<String> bob = event.asMono()
                .flatMap(unused -> whoAmI())
                .contextWrite(context -> context.put("user", "bob"))
                .toFuture();
        loop.run(async(() -> {
            become("ann");
            event.tryEmitValue("sold out").orThrow();
            assertThat(await(bob)).isEqualTo("null null");
        }));
    }

    @Async
    private static CompletableFuture<String> tenant() {
        return CompletableFuture.completedFuture(TENANT.get() + " " + CARRIED.get());
    }

    @Test
    void aListenerWithNoContextTakesNothingFromATaskThatEmitsToIt() {
        Sinks.One<String> event = Sinks.one();
        CompletableFuture<String> shared = new CompletableFuture<>();
        List<CompletableFuture<String>> listeners = List.of(
                event.asMono().flatMap(unused -> whoAmI()).toFuture(),
                event.asMono().flatMap(unused -> Mono.fromFuture(tenant())).toFuture(),
                shared.thenCompose(unused -> tenant()));
        loop.run(async(() -> {
            become("ann");
            event.tryEmitValue("sold out").orThrow();
            shared.complete("sold out");
            for (CompletableFuture<String> listener : listeners) {
                assertThat(await(listener)).isEqualTo("null null");
            }
        }));
    }

    @Test
    void aTasksOwnSubscriptionInheritsItsValues() {
        loop.run(async(() -> {
            become("ann");
            assertThat(await(Flux.range(0, 2)
                            .concatMap(unused -> Mono.fromFuture(tenant()))
                            .next()
                            .toFuture()))
                    .isEqualTo("ann ann");
            assertThat(await(shareOf(whoAmI()))).isEqualTo("ann ann");
        }));
    }

    private static CompletableFuture<String> shareOf(Mono<String> work) {
        CompletableFuture<String> value = new CompletableFuture<>();
        work.subscribe(value::complete);
        return value;
    }

    @Test
    void anAwaitWaitsForAStreamThatIsCancelledOnlyAfterTheLastSignal() {
        loop.run(async(() -> {
            await(counting().share().take(1).last());
            assertThat(log).contains("cleaned up as generator generator");
        }));
    }

    @Async
    private CompletableFuture<String> tidyFuture() {
        return CompletableFuture.completedFuture(await(tidy(3_600_000)));
    }

    @Test
    void anAwaitWaitsForAFutureMethodThatAnOperatorStartedAndCancelled() {
        loop.run(async(() ->
                log.add(await(Mono.firstWithSignal(Mono.fromFuture(this::tidyFuture), tidy(1).thenReturn("first"))))));
        assertThat(log).containsExactly("cleaned up", "cleaned up", "first").inOrder();
    }

    @Test
    void mutinysCleanupOperatorsRunAfterTheBodysCleanupAndBeforeTheAwaiter() {
        Uni<String> work = uni(() -> from(tidy(3_600_000)))
                .eventually(() -> uni(() -> async(() -> {
                    await(sleepMs(5));
                    return log.add("released");
                })));
        loop.run(async(() -> {
            await(gatherSettled(waitForMs(from(work), 10)));
            log.add("timed out");
        }));
        assertThat(log).containsExactly("cleaned up", "released", "timed out").inOrder();
    }

    @Test
    void aBodyThatIsSubscribedToAfterItsAwaitersLoopHasEndedStillHasItsValues() {
        var context = loop.run(async(() -> {
            become("ann");
            return await(Mono.deferContextual(Mono::just));
        }));
        assertThat(whoAmI().contextWrite(context).block()).isEqualTo("ann ann");
    }

    @Test
    void anOperatorThatKeepsTheCancelBackKeepsItsBodyRunning() {
        Mono<String> cached = tidy(100).cache();
        loop.run(async(() -> {
            await(gatherSettled(waitForMs(from(cached), 10)));
            log.add("timed out");
            log.add(await(cached));
        }));
        assertThat(log).containsExactly("timed out", "cleaned up", "value").inOrder();
    }

    @Test
    void anAwaitWaitsForTheCleanupOfABodyThatAnOperatorCancelled() {
        loop.run(async(() -> log.add(await(Mono.firstWithSignal(
                tidy(3_600_000),
                mono(() -> async(() -> {
                    await(sleepMs(1));
                    return "first";
                })))))));
        assertThat(log).containsExactly("cleaned up", "first").inOrder();
    }

    @Test
    void aCancelWaitsForABodyOfAnotherFramework() {
        Uni<String> converted = Uni.createFrom().publisher(FlowAdapters.toFlowPublisher(tidy(3_600_000)));
        loop.run(async(() -> {
            await(gatherSettled(waitForMs(from(converted), 10)));
            log.add("timed out");
        }));
        assertThat(log).containsExactly("cleaned up", "timed out").inOrder();
    }

    @Test
    void aCancelEndsARingThroughOperators() {
        loop.run(async(() -> {
            Promise<Task<String>> self = new Promise<>();
            Task<String> task =
                    createTask(from(mono(() -> async(() -> await(await(self)))).hide()));
            self.complete(task);
            await(sleep(1));
            task.cancel();
            await(gatherSettled(task));
            assertThat(task.isCancelled()).isTrue();
        }));
    }

    @Test
    void aTimeoutShowsWhereABodyBehindOperatorsStood() {
        TimeoutError timeout = assertThrows(
                TimeoutError.class, () -> loop.run(waitForMs(from(tidy(100).hide()), 10)));
        assertThat(timeout.getStackTrace()[0].getMethodName()).isEqualTo("tidy");
    }

    @Async
    private static Uni<String> writesThenReads() {
        await(Uni.createFrom()
                .context(context ->
                        Uni.createFrom().item(context.put(WRITTEN, "yes").delete(GONE))));
        return Uni.createFrom().context(context -> Uni.createFrom().item(context.<String>get(WRITTEN)));
    }

    @Test
    void whatAnAwaitedUniWritesToTheContextReachesTheSubscriber() {
        Context context = Context.of(GONE, "soon");
        assertThat(writesThenReads().awaitUsing(context).indefinitely()).isEqualTo("yes");
        assertThat(context).isEqualTo(Context.of(WRITTEN, "yes"));
    }

    @Test
    void theOperatorsAfterABodyRunOnTheContextThatSubscribed() {
        Vertx vertx = Vertx.vertx();
        try {
            ContextInternal root = (ContextInternal) vertx.getOrCreateContext();
            ContextInternal ann = root.duplicate();
            CompletableFuture<String> shared = new CompletableFuture<>();
            CompletableFuture<Object> ofUni = new CompletableFuture<>();
            CompletableFuture<Object> ofMulti = new CompletableFuture<>();
            ann.runOnContext(unused -> {
                uni(() -> from(shared)).subscribe().with(item -> ofUni.complete(Vertx.currentContext()));
                multi(() -> Single.emitting(() -> from(shared)))
                        .subscribe()
                        .with(item -> ofMulti.complete(Vertx.currentContext()));
            });
            root.duplicate().runOnContext(unused -> shared.complete("from bob"));
            assertThat(ofUni.join()).isSameInstanceAs(ann);
            assertThat(ofMulti.join()).isSameInstanceAs(ann);
        } finally {
            vertx.close().await();
        }
    }

    @Async
    private static CompletableFuture<Thread> thread() {
        return CompletableFuture.completedFuture(Thread.currentThread());
    }

    @Test
    void theFirstCallOnAnEventLoopRunsThere() throws Exception {
        EventLoop eventLoop = new DefaultEventLoop();
        try {
            assertThat(eventLoop
                            .submit(() -> Thread.currentThread().equals(thread().getNow(null)))
                            .get())
                    .isTrue();
        } finally {
            eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobOfAPoolMayWaitForALoopOnThatPool(boolean isHidden) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(4);
        for (int round = 0; round < 50; round++) {
            Loop hosted = Loop.on(isHidden ? Executors.unconfigurableScheduledExecutorService(pool) : pool);
            assertThat(pool.submit(() -> hosted.submit(async(() -> "done")).get())
                            .get())
                    .isEqualTo("done");
            hosted.shutdown().get();
        }
        pool.shutdown();
    }

    @Test
    void theCleanupStartsBeforeAnEventLoopHasShutDown() throws Exception {
        EventLoop eventLoop = new DefaultEventLoop();
        Mono<Void> holding = mono(() -> async(() -> {
            try {
                await(sleep(HOUR));
            } finally {
                log.add("on the event loop: " + eventLoop.inEventLoop());
            }
        }));
        CompletableFuture<Void> signal =
                CompletableFuture.completedFuture(holding).thenComposeAsync(Mono::toFuture, eventLoop);
        eventLoop.submit(() -> {}).sync();
        eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        assertThat(log).containsExactly("on the event loop: true");
        assertThat(assertThrows(CompletionException.class, signal::join))
                .hasCauseThat()
                .isInstanceOf(CancellationException.class);
    }

    @Test
    @SuppressWarnings("try")
    void aPermitComesBackEvenIfTheCleanupWaitsForTheHostThatHasEnded() {
        AsyncLock lock = AsyncLock.shared();
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        Loop hosted = Loop.on(host);
        hosted.setShutdownGrace(Duration.ZERO);
        hosted.setExceptionHandler((source, report) -> log.add(report.message()));
        CompletableFuture<Boolean> holding = new CompletableFuture<>();
        CompletableFuture<Void> holder = hosted.submit(async(() -> {
            try (Permit held = await(lock.acquire())) {
                try {
                    holding.complete(true);
                    await(sleep(HOUR));
                } finally {
                    await(sleep(HOUR));
                }
            }
        }));
        holding.join();
        host.shutdownNow();
        assertThrows(CompletionException.class, holder::join);
        assertThat(lock.isLocked()).isFalse();
        assertThat(log.get(0)).contains("the time for cleanup has run out");
    }

    @Async
    private static Mono<String> aYearAndAnHour() {
        await(sleep(Duration.ofDays(365)));
        try {
            return Mono.just(await(waitFor(from(Mono.<String>never()), HOUR)));
        } catch (TimeoutError e) {
            return Mono.delay(HOUR).thenReturn("timed out");
        }
    }

    @RepeatedTest(2)
    void stepVerifierDrivesABody() {
        StepVerifier.withVirtualTime(AcrossTypesTest::aYearAndAnHour)
                .expectSubscription()
                .expectNoEvent(Duration.ofDays(365).plusHours(2))
                .expectNext("timed out")
                .verifyComplete();
        assertThat(whoAmI().block()).isEqualTo("null null");
    }

    @Test
    void iterateHasDemandFromInsideOnSubscribe() {
        Flux<String> hot = Flux.create(sink -> sink.next("first").complete(), FluxSink.OverflowStrategy.DROP);
        assertThat(loop.run(Single.last(iterate(hot)))).isEqualTo("first");
    }

    @Test
    void aPublishedQueueKeepsAnItemThatACancelOvertakes() {
        AsyncQueue<String> jobs = new AsyncQueue<>();
        loop.run(async(() -> {
            Disposable subscription = flux(() -> jobs).subscribe(log::add);
            await(sleep(1));
            jobs.offer("job");
            cancelFromAnotherThread(subscription);
            await(sleep(1));
        }));
        assertThat(log).isEmpty();
        assertThat(jobs.size()).isEqualTo(1);
    }

    private static void cancelFromAnotherThread(Disposable subscription) {
        CompletableFuture.runAsync(subscription::dispose).join();
    }
}
