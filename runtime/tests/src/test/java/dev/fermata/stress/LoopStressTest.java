package dev.fermata.stress;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The methods of a loop and of its futures, called from several threads at once.
 *
 * @see "Semantics: A loop survives its tasks"
 * @see "Semantics: A method that returns a future starts a task"
 */
final class LoopStressTest {
    private static final int CALLS = 20;

    @ParameterizedTest
    @EnumSource
    void aCallbackIsRefusedOrRunsOnceAndInOrder(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Sender first = new Sender(round);
            Sender second = new Sender(round);
            round.race(first::send, second::send, round::shutDown);
            round.endLoop();
            assertThat(first.ran).isEqualTo(first.accepted);
            assertThat(second.ran).isEqualTo(second.accepted);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLoopThatIsGoingIdleMissesNoTask(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Runnable client = () -> {
                for (int i = 0; i < 5; i++) {
                    assertThat(Round.get(round.loop.submit(result(i)))).isEqualTo(i);
                }
            };
            round.race(client, client);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aTaskIsRefusedOrCleansUpAndCompletesItsFuture(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
            AtomicInteger open = new AtomicInteger();
            int cancelEvery = round.random.nextInt(1, 5);
            Runnable submitter = () -> {
                for (int i = 0; i < CALLS; i++) {
                    Future<?> future;
                    try {
                        future = round.loop.submit(waitForCancel(open));
                    } catch (RejectedExecutionException shuttingDown) {
                        return;
                    }
                    futures.add(future);
                    if (i % cancelEvery == 0) {
                        future.cancel(true);
                    }
                }
            };
            round.race(submitter, submitter, round::shutDown, round::endLoop);
            assertWithMessage("tasks that didn't clean up").that(open.get()).isEqualTo(0);
            assertWithMessage("futures still pending")
                    .that(futures.stream().filter(future -> !future.isDone()).count())
                    .isEqualTo(0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aCancelReachesATaskThatIsJustStarting(Hosting hosting) {
        Round.repeat(hosting, round -> {
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
            Coroutine<Void> work = async(() -> {
                try {
                    started.complete(null);
                    await(sleep(Double.POSITIVE_INFINITY));
                } finally {
                    cleanedUp.complete(null);
                }
            });
            Future<?> task = round.loop.submit(work);
            round.pause();
            task.cancel(true);
            round.flush();
            if (started.isDone()) {
                Round.get(cleanedUp);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDumpListsAWaitingTaskWhileOthersComeAndGo(Hosting hosting) {
        Round.repeat(hosting, round -> {
            Round.get(round.loop.submit(async(() -> {
                createTask(sleep(Double.POSITIVE_INFINITY)).named("resident");
            })));
            Runnable churn = () -> Round.get(round.loop.submit(async(() -> {
                for (int i = 0; i < CALLS; i++) {
                    await(gather(sleep(0), sleep(0)));
                }
            })));
            round.race(churn, () -> assertThat(round.loop.dumpTasks()).contains("resident"));
            round.race(round::shutDown, round.loop::dumpTasks, Loop::dumpAll);
            round.endLoop();
            assertThat(round.loop.dumpTasks()).doesNotContain("resident");
        });
    }

    @Async
    private static Coroutine<Void> waitForCancel(AtomicInteger open) {
        open.incrementAndGet();
        try {
            return sleep(Double.POSITIVE_INFINITY);
        } finally {
            try {
                await(sleep(0));
            } finally {
                open.decrementAndGet();
            }
        }
    }

    private static final class Sender {
        final List<Integer> accepted = new ArrayList<>();
        final List<Integer> ran = new ArrayList<>();
        private final Round round;

        Sender(Round round) {
            this.round = round;
        }

        void send() {
            for (int i = 0; i < CALLS; i++) {
                int number = i;
                try {
                    round.loop.execute(() -> {
                        round.check(round.isOnLoopThread(), "a callback ran off the loop");
                        ran.add(number);
                    });
                } catch (RejectedExecutionException ended) {
                    return;
                }
                accepted.add(number);
            }
        }
    }
}
