package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.future;
import static dev.fermata.vertx.VertxAsync.route;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A host that ends doesn't skip cleanup"
 */
final class VerticleRulesTest extends OnVertx {
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final List<String> events = new CopyOnWriteArrayList<>();

    private String deployRunning(ThreadingModel model, Consumer<Context> onStart) {
        assumeTrue(model != ThreadingModel.VIRTUAL_THREAD || Runtime.version().feature() >= 21);
        return deploy(
                new AbstractVerticle() {
                    @Override
                    public void start() {
                        onStart.accept(this.context);
                    }
                },
                model);
    }

    @Async
    private Coroutine<Void> untilCancelled(String name) {
        Context own = Vertx.currentContext();
        try {
            started.complete(null);
            return sleep(600.0);
        } finally {
            await(sleepMs(50));
            await(vertx.timer(1));
            events.add(name + (own.equals(Vertx.currentContext()) ? " cleaned up" : " lost its context"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"EVENT_LOOP", "WORKER", "VIRTUAL_THREAD"})
    void anUndeployWaitsForTheCleanupOfItsOwnTasksOnly(ThreadingModel model) {
        String id = deployRunning(model, own -> future(async(() -> createTask(untilCancelled("first")))));
        started.join();
        deployRunning(model, own -> future(untilCancelled("second")));
        join(vertx.undeploy(id));
        assertThat(events).containsExactly("first cleaned up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"EVENT_LOOP", "WORKER"})
    void anUndeployCancelsARouteOnceThoughItsConnectionClosesToo(ThreadingModel model) {
        Router router = Router.router(vertx);
        router.route().handler(route(routing -> untilCancelled("route")));
        for (int round = 1; round <= 6; round++) {
            CompletableFuture<Integer> port = new CompletableFuture<>();
            CompletableFuture<Void> entered = new CompletableFuture<>();
            String id = deployRunning(
                    model,
                    own -> vertx.createHttpServer()
                            .requestHandler(request -> {
                                router.handle(request);
                                own.runOnContext(entered::complete);
                            })
                            .listen(0, LOOPBACK)
                            .onSuccess(server -> port.complete(server.actualPort())));
            post(client, port.join(), "/", "");
            entered.join();
            join(vertx.undeploy(id));
            assertThat(events).containsExactly("route cleaned up");
            events.clear();
        }
    }

    @Test
    void closingVertxEndsTheTasksOfAllItsContextsOnAnyLoop() {
        deployRunning(ThreadingModel.EVENT_LOOP, own -> future(untilCancelled("verticle")));
        started.join();
        onEventLoop(async(() -> createTask(untilCancelled("plain"))));
        join(context.executeBlocking(() -> future(async(() -> createTask(untilCancelled("shared")))))
                .compose(began -> began));
        isClosed = true;
        join(vertx.close());
        assertThat(events).containsExactly("verticle cleaned up", "plain cleaned up", "shared cleaned up");
    }

    @Async
    private Coroutine<Void> sayGoodbye(HttpClient own, int port) {
        try {
            started.complete(null);
            return sleep(600.0);
        } finally {
            await(sleepMs(20));
            events.add(await(post(own, port, "/", "")));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "EVENT_LOOP, false, false",
        "EVENT_LOOP, true, false",
        "EVENT_LOOP, false, true",
        "WORKER, false, false",
        "WORKER, true, true"
    })
    void cleanupCanUseTheVerticlesClientWhichClosesAfterIt(
            ThreadingModel model, boolean closesVertx, boolean isShared) {
        // The server must outlive this test's Vert.x.
        Vertx other = Vertx.vertx();
        try {
            int port = join(other.createHttpServer()
                            .requestHandler(request -> request.response().end("bye"))
                            .listen(0, LOOPBACK))
                    .actualPort();
            CompletableFuture<HttpClient> made = new CompletableFuture<>();
            String id = deployRunning(model, own -> {
                made.complete(newClient(new HttpClientOptions().setShared(isShared)));
                future(sayGoodbye(made.join(), port));
            });
            started.join();
            isClosed = closesVertx;
            join(closesVertx ? vertx.close() : vertx.undeploy(id));
            assertThat(events).containsExactly("200 bye");
            assertThrows(
                    IllegalStateException.class, () -> join(made.join().request(HttpMethod.GET, port, LOOPBACK, "/")));
        } finally {
            join(other.close());
        }
    }

    @Test
    void theVerticlesServerDoesNotWaitForTheCleanup() {
        CompletableFuture<Integer> port = new CompletableFuture<>();
        CompletableFuture<Void> disconnected = new CompletableFuture<>();
        String id = deployRunning(ThreadingModel.EVENT_LOOP, own -> {
            vertx.createHttpServer()
                    .connectionHandler(connection -> connection.closeHandler(disconnected::complete))
                    .requestHandler(request -> request.response().end())
                    .listen(0, LOOPBACK)
                    .onSuccess(server -> port.complete(server.actualPort()));
            future(async(() -> {
                try {
                    await(sleep(600.0));
                } finally {
                    await(disconnected);
                    events.add("cleaned up");
                }
            }));
        });
        join(post(client, port.join(), "/", ""));
        join(vertx.undeploy(id));
        assertThat(events).containsExactly("cleaned up");
    }

    @Test
    void aLoopThatDoesNotRunHoldsNothingUp() {
        Loop idle = Loop.create();
        idle.setExceptionHandler((loop, report) -> events.add(report.message()));
        join(vertx.undeploy(deployRunning(ThreadingModel.EVENT_LOOP, own -> future(sleep(600.0)))));
        idle.run(sleep(0));
        assertThat(events).isEmpty();
    }

    @Test
    void aTaskThatStartsAfterTheUndeployIsCancelled() {
        CompletableFuture<Context> gone = new CompletableFuture<>();
        join(vertx.undeploy(deployRunning(ThreadingModel.EVENT_LOOP, gone::complete)));
        assertThat((Object) on(
                        gone.join(), () -> future(sleep(600.0)).transform(end -> Future.succeededFuture(end.cause()))))
                .isInstanceOf(CancellationException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"WORKER", "VIRTUAL_THREAD"})
    void aWorkersTasksAndHandlersRunOneAtATime(ThreadingModel model) {
        AtomicInteger inside = new AtomicInteger();
        CompletableFuture<Context> deployed = new CompletableFuture<>();
        deployRunning(model, deployed::complete);
        Context worker = deployed.join();
        Runnable useState = () -> {
            String thread = Thread.currentThread().getName();
            if (inside.incrementAndGet() > 1 || !thread.matches("vert.x-(worker|virtual).*")) {
                events.add(inside + " at once, on " + thread);
            }
            LockSupport.parkNanos(100_000);
            inside.decrementAndGet();
        };
        on(worker, () -> {
            List<Future<Void>> tasks = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                tasks.add(future(async(() -> {
                    for (int step = 0; step < 20; step++) {
                        worker.runOnContext(nothing -> useState.run());
                        useState.run();
                        await(sleepMs(step % 2));
                    }
                })));
            }
            return Future.all(tasks);
        });
        assertThat(events).isEmpty();
    }
}
