package dev.fermata.rules.sync;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.rules.support.OtherLoop.get;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.rules.support.OtherLoop;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Queues that several loops share. The test's own thread has no loop.
 *
 * @see "Semantics: A dump shows what each task waits for"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
final class SharedQueueRulesTest extends Scenario {
    private final OtherLoop slow = new OtherLoop();
    private final OtherLoop fast = new OtherLoop();
    private final AsyncQueue<String> queue = AsyncQueue.shared(3);

    @AfterEach
    void endLoops() {
        slow.close();
        fast.close();
    }

    private void offer(String... items) {
        for (String item : items) {
            assertThat(queue.offer(item)).isTrue();
        }
    }

    private List<String> drained() {
        return Stream.generate(queue::poll).takeWhile(Objects::nonNull).toList();
    }

    @Test
    void aTakerThatOvertakesAnotherLeavesItTheOlderItem() {
        Future<String> older = slow.start(queue.take());
        Future<String> younger = fast.start(queue.take());
        slow.stall();
        offer("a", "b", "c");
        assertThat(get(younger)).isEqualTo("b");
        assertThat(queue.size()).isEqualTo(2);
        assertThat(drained()).containsExactly("c");
        slow.resume();
        assertThat(get(older)).isEqualTo("a");
        assertThat(queue.size()).isEqualTo(0);
    }

    @Test
    void theItemOfATakerThatWasOvertakenAndCancelledGoesBackToTheHead() {
        Future<String> older = slow.start(queue.take());
        Future<String> younger = fast.start(queue.take());
        slow.stall();
        offer("a", "b", "c");
        get(younger);
        older.cancel(true);
        slow.resume();
        slow.flush();
        assertThat(drained()).containsExactly("a", "c").inOrder();
    }

    @Test
    void aClosedQueueEndsOnlyWhenNoItemCanComeBack() {
        Future<String> cancelled = slow.start(queue.take());
        Future<String> served = fast.start(queue.take());
        Future<Optional<String>> heir = fast.start(queue.next());
        Future<Optional<String>> last = fast.start(queue.next());
        slow.stall();
        offer("a", "b");
        queue.close();
        assertThat(get(served)).isEqualTo("b");
        cancelled.cancel(true);
        slow.resume();
        assertThat(get(heir)).hasValue("a");
        assertThat(get(last)).isEmpty();
    }

    @Test
    void aTakerWhoseLoopIsAbandonedPassesItsItemOn() {
        var unused = slow.start(queue.take());
        Future<String> next = fast.start(queue.take());
        slow.stall();
        offer("a");
        slow.host.shutdownNow();
        assertThat(get(next)).isEqualTo("a");
    }

    @Test
    void puttersAddInOrderOfArrivalWhicheverLoopRunsFirst() {
        offer("a", "b", "c");
        var unused = slow.start(queue.put("d"));
        Future<Void> younger = fast.start(queue.put("e"));
        slow.stall();
        assertThat(drained()).hasSize(3);
        fast.flush();
        assertThat(queue.offer("newcomer")).isFalse();
        slow.resume();
        get(younger);
        assertThat(drained()).containsExactly("d", "e").inOrder();
    }

    @Test
    void aPutThatIsCancelledAfterItsTurnHasComeAddsNothing() {
        offer("a", "b", "c");
        Future<Void> cancelled = slow.start(queue.put("d"));
        Future<Void> next = fast.start(queue.put("e"));
        slow.stall();
        assertThat(queue.poll()).isEqualTo("a");
        cancelled.cancel(true);
        slow.resume();
        get(next);
        assertThat(drained()).containsExactly("b", "c", "e").inOrder();
    }

    @Test
    void aPutterWhoseLoopIsAbandonedPassesItsPlaceOn() {
        offer("a", "b", "c");
        var unused = slow.start(queue.put("d"));
        Future<Void> next = fast.start(queue.put("e"));
        slow.stall();
        assertThat(queue.poll()).isEqualTo("a");
        slow.host.shutdownNow();
        get(next);
        assertThat(drained()).containsExactly("b", "c", "e").inOrder();
    }

    @Test
    void timeoutsStrikeInVirtualTimeAndMoveNothing() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(queue.take(), 5)));
            await(gather(logOutcome(queue.take()), after(5, () -> offer("a", "b", "c"))));
            offer("d");
            await(logOutcome(waitForMs(queue.put("e"), 5)));
        }));
        assertLog("5 threw TimeoutError", "10 got a", "15 threw TimeoutError");
        assertThat(drained()).containsExactly("b", "c", "d").inOrder();
    }

    @Test
    void aCloseRefusesWaitingPuttersAndKeepsTheItems() {
        offer("a", "b", "c");
        Future<Void> putter = fast.start(queue.put("d"));
        queue.close();
        assertThrows(IllegalStateException.class, () -> get(putter));
        assertThat(drained()).containsExactly("a", "b", "c").inOrder();
        assertThat(queue.offer("e")).isFalse();
        assertThrows(IllegalStateException.class, () -> get(fast.start(queue.take())));
    }

    @Test
    void theFailureOfTheFirstCloseReachesTheTakersOfEveryLoop() {
        List<Future<?>> takers = List.of(slow.start(queue.take()), fast.start(queue.next()));
        queue.close(failure);
        queue.close();
        for (Future<?> taker : takers) {
            assertThat(assertThrows(IOException.class, () -> get(taker))).isSameInstanceAs(failure);
        }
    }

    @Test
    void itemsThatAGatherDropsGoBackInOrder() {
        offer("a", "b", "c");
        loop.run(logOutcome(gather(gather(queue.take()), queue.next(), failAfter(5, failure))));
        assertLog("5 threw failure");
        assertThat(drained()).containsExactly("a", "b", "c").inOrder();
    }

    @Test
    void aRaceOfTwoTakesThatWereBothServedLosesNoItem() {
        Future<String> racing = slow.start(race(queue.take(), queue.take()));
        slow.flush();
        slow.stall();
        offer("a", "b", "c");
        slow.resume();
        assertThat(get(racing)).isEqualTo("a");
        assertThat(drained()).containsExactly("b", "c").inOrder();
    }

    @Test
    void aDumpSaysWhatATaskWaitsFor() {
        offer("a", "b", "c");
        var unused = List.of(
                fast.start(queue.put("d")), fast.start(AsyncQueue.shared(1).take()));
        assertThat(fast.loop.dumpTasks()).contains("waiting for room in a queue");
        assertThat(fast.loop.dumpTasks()).contains("waiting for an item of a queue");
    }

    @Test
    void aPlainQueueOnASecondLoopNamesTheSharedOne() {
        AsyncQueue<String> plain = new AsyncQueue<>();
        get(slow.start(plain.put("a")));
        assertThat(assertThrows(IllegalStateException.class, () -> get(fast.start(plain.take()))))
                .hasMessageThat()
                .contains("AsyncQueue.shared(capacity)");
    }

    @Test
    void aCapacityBelowOneIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> AsyncQueue.shared(0));
    }
}
