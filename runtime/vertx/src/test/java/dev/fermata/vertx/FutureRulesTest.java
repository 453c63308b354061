package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.vertx.VertxAsync.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A stage's late value can be released"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 * @see "Semantics: A returned publisher is cold"
 */
final class FutureRulesTest extends OnVertx {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Async
    private Future<String> relay(Future<String> source) {
        log.add("started");
        log.add("got " + await(source));
        return source;
    }

    @Test
    void awaitGivesTheValueOrNull() {
        onEventLoop(async(() -> {
            assertThat(await(Future.succeededFuture("now"))).isEqualTo("now");
            assertThat(await(vertx.timer(1).map("later"))).isEqualTo("later");
            assertThat(await(vertx.executeBlocking(() -> "worker"))).isEqualTo("worker");
            assertThat(await(vertx.timer(1).<String>mapEmpty())).isNull();
        }));
    }

    @Test
    void awaitThrowsTheFailureAsItself() {
        Future<String> later = vertx.timer(1).compose(nothing -> Future.failedFuture(failure));
        for (Future<String> failing : List.of(later, Future.<String>failedFuture(failure))) {
            Object caught = onEventLoop(async(() -> {
                try {
                    return (Object) await(failing, IOException.class);
                } catch (IOException thrown) {
                    return thrown;
                }
            }));
            assertThat(caught).isSameInstanceAs(failure);
        }
    }

    @Test
    void aCancelLeavesTheFutureForLaterWaiters() {
        Promise<String> promise = Promise.promise();
        Loop.withVirtualTime().run(async(() -> {
            for (int round = 0; round < 3; round++) {
                Coroutine<?> both = gather(VertxAsync.from(promise.future()), VertxAsync.from(promise.future()));
                assertThat(await(failureOf(waitFor(both, 1)))).isInstanceOf(TimeoutError.class);
            }
            Task<List<String>> three = createTask(gather(Stream.generate(() -> VertxAsync.from(promise.future()))
                    .limit(3)
                    .toList()));
            await(sleep(1));
            promise.complete("late");
            assertThat(await(three)).containsExactly("late", "late", "late");
        }));
    }

    @Test
    void awaitingNullSaysSo() {
        NullPointerException thrown = assertThrows(NullPointerException.class, () -> join(relay(null)));
        assertThat(thrown).hasMessageThat().contains("await null");
    }

    @Test
    void aValueThatComesAfterACancelIsDiscarded() {
        Promise<String> connection = Promise.promise();
        onEventLoop(async(() -> {
            await(failureOf(waitForMs(VertxAsync.from(connection.future(), log::add), 1)));
            assertThat(log).isEmpty();
            connection.complete("late");
            await(sleep(0));
        }));
        assertThat(log).containsExactly("late");
    }

    @Test
    void aValueIsDiscardedIfTheTaskIsCancelledBeforeItStarts() {
        onEventLoop(async(() -> {
            Task<String> task = createTask(VertxAsync.from(Future.succeededFuture("unused"), log::add));
            task.cancel();
            await(failureOf(task));
        }));
        assertThat(log).containsExactly("unused");
    }

    @Test
    void onlyAValueThatIsNotPassedOnIsDiscarded() {
        onEventLoop(async(() -> {
            assertThat(await(VertxAsync.from(vertx.timer(1).map("kept"), log::add)))
                    .isEqualTo("kept");
            Coroutine<String> ready = VertxAsync.from(Future.succeededFuture("dropped"), log::add);
            Coroutine<String> failing = VertxAsync.from(Future.failedFuture(failure), log::add);
            assertThat(await(failureOf(gather(ready, failing)))).isSameInstanceAs(failure);
        }));
        assertThat(log).containsExactly("dropped");
    }

    @Test
    void aMethodStartsAndResumesInsideTheHostsCalls() {
        String value = on(context, () -> {
            Promise<String> promise = Promise.promise();
            Future<String> relayed = relay(promise.future());
            log.add("called");
            promise.complete("value");
            log.add("completed " + relayed.isComplete());
            return relayed;
        });
        assertThat(value).isEqualTo("value");
        assertThat(log)
                .containsExactly("started", "called", "got value", "completed true")
                .inOrder();
    }

    @Async
    private Future<HttpClientResponse> send(int port) {
        return await(client.request(HttpMethod.POST, port, LOOPBACK, "/")).send("hello");
    }

    @Async
    private Future<Void> shout(HttpServerRequest request) {
        return request.response().end(await(request.body()) + "!");
    }

    @Test
    void noBodySlipsPastEvenThroughAnotherMethodsFuture() {
        int port = serve(request -> shout(request).onFailure(reports::add));
        onEventLoop(async(() -> {
            for (int round = 0; round < 20; round++) {
                assertThat(await(await(send(port)).body()).toString()).isEqualTo("hello!");
            }
        }));
    }

    @Test
    void theFutureWorksWithVertxsOperators() {
        Future<String> composed =
                vertx.timer(1).compose(nothing -> relay(vertx.timer(1).map("a")));
        Future<String> failed = relay(Future.failedFuture(failure));
        assertThat(join(Future.all(composed, failed.otherwise("b"))).list()).containsExactly("a", "b");
        assertThat(failed.cause()).isSameInstanceAs(failure);
    }

    @Test
    void aCancelledTaskFailsItsFuture() {
        Future<Void> cancelled = VertxAsync.future(async(() -> {
            currentTask().cancel();
            await(sleep(600.0));
        }));
        assertThrows(CancellationException.class, () -> join(cancelled));
    }

    @Async
    private Future<Thread> threadAfterAWait() {
        await(vertx.timer(1));
        return Future.succeededFuture(Thread.currentThread());
    }

    @Test
    void theCallerPicksTheLoop() {
        Thread eventLoop = on(context, () -> Future.succeededFuture(Thread.currentThread()));
        assertThat(on(context, this::threadAfterAWait)).isSameInstanceAs(eventLoop);
        assertThat(run(async(() -> await(threadAfterAWait())))).isSameInstanceAs(Thread.currentThread());
        assertThat(join(threadAfterAWait()).getName()).startsWith("fermata-loop-");
    }

    @Test
    @NeedsVertx5
    void aBlockingWaitOnASharedLoopThrowsWithAdvice() {
        List<Function<Future<?>, Callable<?>>> waits =
                List.of(future -> future::await, future -> () -> future.await(1, java.util.concurrent.TimeUnit.DAYS));
        for (var wait : waits) {
            Future<?> blocked =
                    VertxAsync.future(async(() -> wait.apply(threadAfterAWait()).call()));
            assertThat(assertThrows(IllegalStateException.class, blocked::await))
                    .hasMessageThat()
                    .containsMatch("block fermata-loop-.*Write await\\(future\\)");
        }
    }

    @Test
    @NeedsVertx5
    void aBlockingWaitIsFineInToThread() {
        assertThat(onEventLoop(toThread(() -> relay(vertx.timer(1).map("value")).await())))
                .isEqualTo("value");
    }
}
