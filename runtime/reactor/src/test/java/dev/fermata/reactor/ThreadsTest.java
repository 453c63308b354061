package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.iterate;

import dev.fermata.annotations.Async;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/**
 * Checks these rules.
 *
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A returned publisher is cold"
 */
final class ThreadsTest extends Fixture {
    private final LoopResources netty = LoopResources.create("netty", 1, true);

    @AfterEach
    void stopNetty() {
        netty.disposeLater(Duration.ZERO, LIMIT).block(LIMIT);
    }

    private EventLoop eventLoop() {
        return netty.onServer(false).next();
    }

    @Async
    private static Mono<Thread> where() {
        Thread first = Thread.currentThread();
        await(Mono.delay(Duration.ofMillis(1)));
        assertThat(Thread.currentThread()).isSameInstanceAs(first);
        return Mono.just(first);
    }

    @Async
    private static Flux<Thread> whereEach() {
        emit(Thread.currentThread());
        return where().flux();
    }

    @Test
    void aSubscriptionInATaskRunsOnItsLoop() {
        Thread mine = Thread.currentThread();
        inTask(async(() -> {
            assertThat(await(where().toFuture())).isSameInstanceAs(mine);
            assertThat(await(whereEach().collectList())).containsExactly(mine, mine);
        }));
    }

    @Test
    void othersAreSpreadOverOneLoopForEachCore() {
        int cores = Runtime.getRuntime().availableProcessors();
        Set<Thread> threads = new HashSet<>();
        for (int i = 0; i < 2 * cores; i++) {
            threads.add(where().block(LIMIT));
        }
        assertThat(threads).hasSize(cores);
        assertThat(threads).contains(whereEach().blockLast(LIMIT));
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // Both futures are joined.
    void aSubscriptionOnAnEventLoopStaysThere() throws Exception {
        Thread host = eventLoop().submit(Thread::currentThread).get();
        Mono<List<Thread>> threads = Flux.merge(where(), whereEach()).collectList();
        assertThat(CompletableFuture.supplyAsync(threads::toFuture, eventLoop())
                        .thenCompose(all -> all)
                        .get())
                .containsExactly(host, host, host);
    }

    @Async
    private Mono<String> relay(Mono<String> source) {
        log.add("started");
        return source;
    }

    @Test
    void aMonoMethodRunsInsideTheHostsOwnCalls() {
        Puppet source = new Puppet();
        eventLoop()
                .submit(() -> {
                    relay(source).subscribe(log::add);
                    log.add("subscribed");
                    source.succeed("tea");
                    log.add("sent");
                })
                .syncUninterruptibly();
        assertThat(log).containsExactly("started", "subscribed", "tea", "sent").inOrder();
    }

    @Async
    private static Flux<String> relayEach(Publisher<String> source) {
        emit("first");
        for (String item : awaitEach(iterate(source))) {
            emit(item);
        }
        return Flux.empty();
    }

    @Test
    void aFluxMethodRunsInsideTheHostsOwnCalls() {
        Puppet source = new Puppet();
        Reader reader = new Reader();
        eventLoop()
                .submit(() -> {
                    relayEach(source).subscribe(reader);
                    reader.request(3);
                    assertThat(reader.signals).containsExactly("first");
                    source.subscriber.onNext("second");
                    assertThat(reader.signals).containsExactly("first", "second");
                    source.subscriber.onComplete();
                    assertThat(reader.signals).containsExactly("first", "second", Reader.COMPLETE);
                })
                .syncUninterruptibly();
    }

    @Async
    private static Mono<String> echo(Mono<String> body, Thread handler) {
        String text = await(body);
        await(Mono.delay(Duration.ofMillis(1)));
        return Mono.just(text + (Thread.currentThread().equals(handler) ? " with no hop" : " after a hop"));
    }

    @Test
    void aReactorNettyHandlerReadsTheBodyAndAnswersOnItsOwnThread() {
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(netty)
                .handle((request, response) ->
                        response.sendString(echo(request.receive().aggregate().asString(), Thread.currentThread())))
                .bindNow(LIMIT);
        try {
            Mono<String> answer = HttpClient.newConnection()
                    .runOn(netty)
                    .remoteAddress(server::address)
                    .post()
                    .uri("/")
                    .send((request, out) -> out.sendString(Mono.just("hello")))
                    .responseSingle((response, body) -> body.asString());
            inTask(async(() -> {
                assertThat(await(answer)).isEqualTo("hello with no hop");
            }));
        } finally {
            server.disposeNow(LIMIT);
        }
    }

    enum BlockingWait {
        BLOCK(Mono::block),
        BLOCK_FOR_A_TIME(source -> source.block(LIMIT)),
        BLOCK_OPTIONAL(Mono::blockOptional),
        BLOCK_FIRST(source -> source.flux().blockFirst()),
        BLOCK_LAST(source -> source.flux().blockLast()),
        TO_STREAM(source -> source.flux().toStream().toList());

        @SuppressWarnings("ImmutableEnumChecker") // They have no state.
        final Function<Mono<Thread>, Object> call;

        BlockingWait(Function<Mono<Thread>, Object> call) {
            this.call = call;
        }
    }

    @Async
    private static Mono<Object> blocks(BlockingWait wait) {
        return Mono.just(wait.call.apply(where()));
    }

    @ParameterizedTest
    @EnumSource
    void blockingOnASharedLoopThrowsWithAdvice(BlockingWait wait) {
        Throwable inTheBody = blocks(wait).materialize().block(LIMIT).getThrowable();
        Throwable inAnOperator = where().map(thread -> wait.call.apply(where()))
                .materialize()
                .block(LIMIT)
                .getThrowable();
        for (Throwable refusal : List.of(inTheBody, inAnOperator)) {
            assertThat(refusal).isInstanceOf(IllegalStateException.class);
            assertThat(refusal).hasMessageThat().containsMatch("fermata-loop-.*await\\(mono\\).*toThread");
        }
    }

    @Test
    void aLoopsThreadIsNonBlockingAndThatOfToThreadIsNot() {
        inTask(async(() -> {
            assertThat(Schedulers.isInNonBlockingThread()).isTrue();
            assertThat(await(toThread(() -> where().block(LIMIT))).getName()).startsWith("fermata-loop-");
        }));
        assertThat(Schedulers.isInNonBlockingThread()).isFalse();
    }
}
