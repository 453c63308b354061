package dev.fermata.stress;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;

import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Values that other threads hand to a task, while it is cancelled or its loop ends.
 *
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A stage's late value can be released"
 * @see "Semantics: Any stage can be awaited"
 * @see "Semantics: A toThread call never outlives its await"
 * @see "Semantics: A continuation resumes once"
 */
final class HandoverStressTest {
    @ParameterizedTest
    @EnumSource
    void oneResumeOrTheCancelWinsAndNoValueIsLost(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Waiter waiter = new Waiter(round);
            Continuation<String> continuation = waiter.suspendOnLoop();
            Queue<String> accepted = new ConcurrentLinkedQueue<>();
            Consumer<String> resume = value -> {
                if (waiter.handOver(() -> continuation.resume(value))) {
                    accepted.add(value);
                }
            };
            round.race(() -> resume.accept("a"), () -> resume.accept("b"), round.stopperOf(waiter.task));
            round.endLoop();
            assertWithMessage("resumes that won, and calls of onCancel")
                    .that(accepted.size() + waiter.cancels.get())
                    .isEqualTo(1);
            assertThat(accepted).containsAtLeastElementsIn(waiter.received);
            assertThat(waiter.receivedOrDiscarded()).containsExactly("a", "b");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aFailureThatWinsIsThrownOrReported(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Waiter waiter = new Waiter(round);
            Continuation<String> continuation = waiter.suspendOnLoop();
            RuntimeException failure = new RuntimeException("from the callback");
            AtomicBoolean failed = new AtomicBoolean();
            AtomicBoolean resumed = new AtomicBoolean();
            round.race(
                    () -> failed.set(continuation.fail(failure)),
                    () -> resumed.set(waiter.handOver(() -> continuation.resume("a"))),
                    round.stopperOf(waiter.task));
            round.endLoop();
            assertWithMessage("fail, resume and onCancel")
                    .that(List.of(failed.get(), resumed.get(), waiter.cancels.get() == 1))
                    .containsExactly(true, false, false);
            assertWithMessage("thrown and reported")
                    .that(List.of(waiter.caught.contains(failure), round.takeReport(failure)))
                    .containsExactly(failed.get(), false);
            assertThat(waiter.receivedOrDiscarded()).containsExactly("a");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aResumeThatRacesTheEndOfStartArrives(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AtomicReference<Continuation<String>> published = new AtomicReference<>();
            Coroutine<String> wait = suspend(continuation -> {
                published.set(continuation);
                round.pause();
            });
            Future<String> task = round.loop.submit(wait);
            while (published.get() == null && !task.isDone()) {
                Round.giveWay();
            }
            assertThat(published.get().resume("a")).isTrue();
            assertThat(Round.get(task)).isEqualTo("a");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aStagesValueIsReceivedOrDiscarded(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Waiter waiter = new Waiter(round);
            CompletableFuture<String> stage = new CompletableFuture<>();
            waiter.start(Asyncio.from(stage, waiter::discard));
            round.race(
                    () -> assertThat(waiter.handOver(() -> stage.complete("a"))).isTrue(),
                    round.stopperOf(waiter.task));
            round.endLoop();
            assertThat(waiter.receivedOrDiscarded()).containsExactly("a");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aStageThatCompletesAsItIsAwaitedWakesItsWaiter(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Waiter waiter = new Waiter(round);
            CompletableFuture<String> stage = new CompletableFuture<>();
            round.race(() -> waiter.submit(Asyncio.from(stage)), () -> stage.complete("a"));
            Round.get(waiter.task);
            assertThat(waiter.received).containsExactly("a");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aPromiseDeliversOrThrows(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Waiter waiter = new Waiter(round);
            Promise<String> promise = new Promise<>();
            Queue<String> accepted = new ConcurrentLinkedQueue<>();
            Consumer<String> complete = value -> {
                if (promise.complete(value)) {
                    accepted.add(value);
                }
            };
            Consumer<String> completeSomehow = value -> {
                try {
                    complete.accept(value);
                } catch (IllegalStateException wrongThread) {
                    round.loop.execute(() -> complete.accept(value));
                }
            };
            round.race(
                    () -> waiter.submit(promise), () -> completeSomehow.accept("a"), () -> completeSomehow.accept("b"));
            Round.get(waiter.task);
            round.endLoop();
            assertThat(accepted).hasSize(1);
            assertThat(waiter.received).containsExactlyElementsIn(accepted);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aThreadCallEndsBeforeItsTaskDoes(Hosting hosting) {
        Round.repeat(hosting, round -> {
            CountDownLatch release = new CountDownLatch(1);
            boolean released = round.random.nextBoolean();
            AtomicInteger calls = new AtomicInteger();
            AtomicInteger returns = new AtomicInteger();
            AtomicInteger returnsSeen = new AtomicInteger();
            Callable<Boolean> call = () -> {
                calls.incrementAndGet();
                try {
                    release.await();
                    return true;
                } catch (InterruptedException cancelled) {
                    return false;
                } finally {
                    returns.incrementAndGet();
                }
            };
            Future<?> task = round.loop.submit(async(() -> {
                try {
                    await(toThread(call));
                } finally {
                    returnsSeen.set(returns.get());
                }
            }));
            round.race(round.stopperOf(task), released ? release::countDown : () -> {});
            round.endLoop();
            assertThat(calls.get()).isAtMost(1);
            assertWithMessage("calls that had returned when the task went on")
                    .that(returnsSeen.get())
                    .isEqualTo(calls.get());
        });
    }
}
