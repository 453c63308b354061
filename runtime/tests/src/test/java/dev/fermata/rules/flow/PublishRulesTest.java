package dev.fermata.rules.flow;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.endFlow;
import static dev.fermata.Asyncio.publish;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;

import com.google.common.collect.Range;
import dev.fermata.AsyncIterator;
import dev.fermata.Task;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Probe;
import dev.fermata.rules.support.Scenario;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A loop survives its tasks"
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: A returned publisher is cold"
 */
final class PublishRulesTest extends Scenario {
    private final Probe<Integer> probe = new Probe<>(item -> log("item " + item));
    private Task<?> task;

    @Async
    private Flow.Publisher<Integer> countdown(int from, long pauseMs) {
        task = currentTask();
        try {
            while (from > 0) {
                await(sleepMs(pauseMs));
                emit(from--);
            }
            return endFlow();
        } finally {
            await(sleepMs(5));
            log("cleaned up");
        }
    }

    /** Subscribes in a task, requests, and then runs the action after 15 ms. */
    private void subscribe(Flow.Publisher<Integer> publisher, long demand, Runnable action) {
        loop.run(async(() -> {
            publisher.subscribe(probe);
            if (demand > 0) {
                probe.subscription.request(demand);
            }
            await(after(15, action));
            await(sleep(1));
        }));
    }

    @Test
    void itNeitherStartsNorGoesPastAnEmitWithoutDemand() {
        loop.run(async(() -> {
            countdown(2, 10).subscribe(probe);
            for (int i = 0; i < 3; i++) {
                await(sleepMs(100));
                probe.subscription.request(1);
            }
            await(sleepMs(100));
        }));
        assertLog("110 item 2", "210 item 1", "305 cleaned up");
        assertThat(probe.signals).containsExactly(2, 1, "complete").inOrder();
    }

    @Test
    void eachSubscriptionStartsFromTheOriginalArguments() {
        Flow.Publisher<Integer> two = countdown(2, 0);
        Probe<Integer> second = new Probe<>(item -> {});
        subscribe(two, 9, () -> {
            two.subscribe(second);
            second.subscription.request(Long.MAX_VALUE);
            second.subscription.request(Long.MAX_VALUE);
        });
        assertThat(second.signals).containsExactly(2, 1, "complete").inOrder();
        assertThat(probe.signals).isEqualTo(second.signals);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    void aCancelRunsTheCleanupOnceWhetherOrNotThereIsDemand(int demand) {
        subscribe(countdown(9, 10), demand, () -> {
            probe.subscription.cancel();
            createTask(after(1, probe.subscription::cancel));
        });
        assertLog("10 item 9", "20 cleaned up");
        assertThat(probe.signals).containsExactly(9);
    }

    @Test
    void aCancelFromInsideOnNextDoesNotInterruptTheCleanup() {
        Probe<Integer> first = new Probe<>(item -> probe.subscription.cancel());
        subscribe(
                subscriber -> {
                    countdown(9, 10).subscribe(first);
                    subscriber.onSubscribe(first.subscription);
                },
                9,
                () -> {});
        assertLog("15 cleaned up");
        assertThat(first.signals).containsExactly(9);
    }

    @Async
    private AsyncIterator<Integer> cancelsItsSubscription() {
        try {
            probe.subscription.cancel();
            emit(1);
            return end();
        } finally {
            await(sleepMs(5));
            log("cleaned up");
        }
    }

    @Test
    void anItemThatComesAfterTheCancelIsDiscarded() {
        subscribe(Adapters.publish(this::cancelsItsSubscription, item -> log("discarded " + item)), 9, () -> {});
        assertLog("0 discarded 1", "5 cleaned up");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    void aCancelFromElsewhereIsAnErrorAfterTheCleanup(int demand) {
        subscribe(countdown(9, 10), demand, () -> task.cancel());
        assertLog("10 item 9", "20 cleaned up");
        assertThat(probe.signals).containsExactly(9, "CancellationException").inOrder();
    }

    @Test
    void theEndOfTheLoopIsAnError() {
        subscribe(countdown(9, 10), 0, () -> {});
        assertThat(probe.signals).containsExactly("CancellationException");
    }

    @Test
    void whatTheCallThrowsGoesToOnError() {
        subscribe(
                publish(() -> {
                    throw failure;
                }),
                1,
                () -> {});
        assertThat(probe.ended.getNow(null)).isSameInstanceAs(failure);
        assertLog();
    }

    @Async
    private Flow.Publisher<Integer> failsToCleanUp() {
        await(messy(1, failure));
        return endFlow();
    }

    @Test
    void aFailureAfterTheCancelIsReported() {
        subscribe(failsToCleanUp(), 1, () -> probe.subscription.cancel());
        assertLog("16 reported failure");
        assertThat(probe.signals).isEmpty();
    }

    @Test
    void aSubscriberThatThrowsIsCancelledAndReported() {
        Probe<Integer> throwing = new Probe<>(item -> {
            throw unchecked(failure);
        });
        subscribe(countdown(9, 10), 0, () -> {
            probe.subscription.cancel();
            countdown(9, 10).subscribe(throwing);
            throwing.subscription.request(9);
        });
        assertLog("25 reported failure", "30 cleaned up");
        assertThat(throwing.signals).containsExactly(9);
    }

    @Async
    private static Flow.Publisher<Integer> endless() {
        while (true) {
            emit(1);
        }
    }

    @Test
    void endlessItemsAndDemandLetOtherTasksRun() {
        Probe<Integer> greedy = new Probe<>(item -> {});
        loop.run(async(() -> {
            endless().subscribe(greedy);
            greedy.subscription.request(Long.MAX_VALUE);
            await(sleep(0));
            await(sleep(0));
        }));
        assertThat(greedy.signals.size()).isIn(Range.closed(1, 1000));
    }

    @Async
    private static Flow.Publisher<Thread> where() {
        emit(Thread.currentThread());
        return endFlow();
    }

    @Test
    void subscriptionsFromAPlainThreadAreSpreadOverOneLoopPerCore() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        Set<Thread> threads = new HashSet<>();
        for (int i = 0; i < 3 * cores; i++) {
            Probe<Thread> plain = new Probe<>(threads::add);
            where().subscribe(plain);
            plain.subscription.request(2);
            assertThat(plain.ended.get()).isNull();
        }
        assertThat(threads).hasSize(cores);
        assertThat(threads).doesNotContain(Thread.currentThread());
    }
}
