package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.streams.ReadStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A generator as a ReadStream, read through its handlers. */
final class GeneratorStreamTest extends OnVertx {
    private static final TaskLocal<String> USER = new TaskLocal<>();

    private final List<Object> log = new CopyOnWriteArrayList<>();
    private final AtomicInteger made = new AtomicInteger();
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();

    @Async
    private ReadStream<Integer> count(int limit) {
        try {
            while (made.get() < limit) {
                emit(made.incrementAndGet());
            }
            return endStream();
        } finally {
            await(sleep(0));
            cleanedUp.complete(true);
        }
    }

    @Async
    private ReadStream<Integer> oneAndThenAFailure() {
        emit(1);
        await(failed(failure));
        return endStream();
    }

    /** Lets all that is ready on the event loop run, and what that makes ready. */
    private void settle() {
        for (int turn = 0; turn < 10; turn++) {
            onEventLoop(sleep(0));
        }
    }

    private void onContext(Runnable code) {
        on(context, () -> {
            code.run();
            return Future.succeededFuture();
        });
        settle();
    }

    @Test
    void aSecondReaderIsRefusedAndNotLeftWaiting() {
        ReadStream<Integer> stream = count(2);
        assertThat(on(context, () -> stream.collect(Collectors.toList()))).hasSize(2);

        assertThrows(IllegalStateException.class, () -> stream.handler(log::add));
    }

    @Test
    void itIsCollectedOnTheContextAndOffIt() {
        assertThat(on(context, () -> count(3).collect(Collectors.toList())))
                .containsExactly(1, 2, 3)
                .inOrder();
        assertThat(join(count(6).collect(Collectors.toList())))
                .containsExactly(4, 5, 6)
                .inOrder();
        assertThat(on(context, () -> endStream().collect(Collectors.toList()))).isEmpty();
    }

    @Test
    void theGeneratorRunsOnlyForDemand() {
        ReadStream<Integer> stream = count(5);
        onContext(
                () -> stream.handler(log::add).endHandler(end -> log.add("end")).pause());
        assertThat(made.get()).isEqualTo(0);

        stream.fetch(2);
        settle();
        assertThat(log).containsExactly(1, 2).inOrder();
        assertThat(made.get()).isEqualTo(2);

        stream.resume();
        cleanedUp.join();
        settle();
        assertThat(log).containsExactly(1, 2, 3, 4, 5, "end").inOrder();
    }

    @Test
    void anItemThatComesDuringAPauseIsKept() {
        CompletableFuture<String> late = new CompletableFuture<>();
        ReadStream<String> stream = readStream(valueOf(late));
        onContext(() -> stream.handler(log::add).endHandler(end -> log.add("end")));

        stream.pause();
        late.complete("late");
        settle();
        assertThat(log).isEmpty();

        onContext(stream::resume);
        assertThat(log).containsExactly("late", "end").inOrder();
    }

    @Async
    private static AsyncIterator<String> valueOf(CompletableFuture<String> future) {
        emit(await(future));
        return end();
    }

    @Test
    void aFailureGoesToTheExceptionHandlerOrElseToTheContexts() {
        onContext(() -> oneAndThenAFailure()
                .handler(log::add)
                .endHandler(end -> log.add("end"))
                .exceptionHandler(log::add));
        assertThat(log).containsExactly(1, failure).inOrder();
        assertThat(reports).isEmpty();

        onContext(() -> oneAndThenAFailure().handler(item -> {}));
        assertThat(reports).containsExactly(failure);
        reports.clear();
    }

    @Test
    void takingTheHandlerAwayCancelsTheGenerator() {
        ReadStream<Integer> stream = count(Integer.MAX_VALUE);
        onContext(() -> stream.endHandler(end -> log.add("end"))
                .exceptionHandler(log::add)
                .handler(item -> {
                    log.add(item);
                    if (item == 2) {
                        stream.handler(null);
                    }
                }));

        cleanedUp.join();
        assertThat(log).containsExactly(1, 2).inOrder();
        assertThrows(IllegalStateException.class, () -> stream.handler(log::add));
    }

    @Test
    void anEndlessGeneratorLetsOtherWorkIn() {
        ReadStream<Integer> stream = count(Integer.MAX_VALUE);
        onContext(() -> stream.handler(item -> {}));

        onContext(() -> stream.handler(null));

        cleanedUp.join();
        assertThat(made.get()).isLessThan(Integer.MAX_VALUE);
    }

    @Test
    void aHandlerThatThrowsCancelsTheGeneratorAndFailsTheStream() {
        RuntimeException broken = new ArithmeticException();
        onContext(() -> count(Integer.MAX_VALUE).exceptionHandler(log::add).handler(item -> {
            throw broken;
        }));

        cleanedUp.join();
        assertThat(log).containsExactly(broken);
    }

    @Test
    void anIteratorThatWasNeverAskedIsStillStopped() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> begun = iterate(count(5), 1);
            log.add(await(begun.next()).orElseThrow());
            readStream(begun).pause().handler(log::add).handler(null);
            await(cleanedUp);
        }));

        assertThat(log).containsExactly(1);
    }

    @Async
    private ReadStream<Integer> headed(ReadStream<Integer> rest) {
        emit(0);
        return rest;
    }

    @Test
    void iterateRunsTheGeneratorItselfAndStopsItWhenLeft() {
        onEventLoop(async(() -> {
            for (int item : awaitEach(iterate(headed(count(100))))) {
                log.add(item);
                if (item == 2) {
                    break;
                }
            }
            log.add(cleanedUp.isDone());
        }));

        assertThat(log).containsExactly(0, 1, 2, true).inOrder();
        assertThat(made.get()).isEqualTo(2);
    }

    @Async
    private static ReadStream<String> user() {
        await(toThread(() -> {}));
        emit(USER.get());
        return endStream();
    }

    @ParameterizedTest
    @ValueSource(strings = {"EVENT_LOOP", "WORKER"})
    void theHandlersRunOnTheReadersContextAndTheGeneratorHasItsValues(String model) {
        AtomicReference<Context> where = new AtomicReference<>();
        deploy(
                new AbstractVerticle() {
                    @Override
                    public void start() {
                        where.set(context);
                    }
                },
                ThreadingModel.valueOf(model));
        ReadStream<String> stream = on(context, () -> Future.succeededFuture(user()));
        CompletableFuture<Context> ended = new CompletableFuture<>();

        on(
                where.get(),
                () -> asyncFuture(() -> {
                    USER.set("ann");
                    stream.pause()
                            .endHandler(end -> ended.complete(Vertx.currentContext()))
                            .handler(item -> {
                                log.add(item);
                                log.add(Vertx.currentContext());
                                log.add(Context.isOnWorkerThread());
                            });
                }));
        stream.resume();

        assertThat(ended.join()).isSameInstanceAs(where.get());
        assertThat(log)
                .containsExactly("ann", where.get(), model.equals("WORKER"))
                .inOrder();
    }

    @Test
    void undeployingTheReadersVerticleCancelsTheGenerator() {
        CompletableFuture<Boolean> paused = new CompletableFuture<>();
        CompletableFuture<Throwable> told = new CompletableFuture<>();
        String id = deploy(
                new AbstractVerticle() {
                    @Override
                    public void start() {
                        ReadStream<Integer> stream = count(5);
                        stream.exceptionHandler(told::complete)
                                .handler(item -> paused.complete(stream.pause() != null));
                    }
                },
                ThreadingModel.EVENT_LOOP);
        paused.join();

        join(vertx.undeploy(id));

        assertThat(cleanedUp.isDone()).isTrue();
        assertThat(told.join()).isInstanceOf(CancellationException.class);
    }
}
