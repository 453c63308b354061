package dev.fermata.rules.sync;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncEvent;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Locks, semaphores, queues and {@link AsyncEvent}.
 *
 * @see "Semantics: A loop belongs to one thread"
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: A closed queue gives up its items first"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is not named in its block.
final class CoordinationRulesTest extends Scenario {
    private final AsyncLock lock = new AsyncLock();
    private final AsyncQueue<String> queue = new AsyncQueue<>(2);

    @Async
    private Coroutine<Void> hold(String name, Coroutine<Permit> acquire) {
        try (var held = await(acquire)) {
            log(name);
            await(sleepMs(10));
        }
        return done();
    }

    @Test
    void aSemaphoreServesInOrderWithoutBarging() {
        AsyncSemaphore two = new AsyncSemaphore(2);
        loop.run(gather(
                async(() -> {
                    await(hold("a", two.acquire()));
                    await(hold("a again", two.acquire()));
                }),
                hold("b", two.acquire()),
                hold("c", two.acquire()),
                hold("d", two.acquire())));
        assertLog("0 a", "0 b", "10 c", "10 d", "20 a again");
        assertThat(two.available()).isEqualTo(2);
    }

    @Test
    void aWokenWaiterThatIsCancelledPassesThePermitOnAndAPermitReleasesOnce() {
        loop.run(async(() -> {
            Permit permit = await(lock.acquire());
            Task<Void> first = createTask(hold("first", lock.acquire()));
            Task<Void> second = createTask(hold("second", lock.acquire()));
            Task<Void> third = createTask(hold("third", lock.acquire()));
            await(sleep(0));
            permit.close();
            permit.close();
            first.cancel();
            await(gather(second, third));
        }));
        assertLog("0 second", "10 third");
        assertThat(lock.isLocked()).isFalse();
    }

    @Test
    void aLockIsNotReentrant() {
        loop.run(async(() -> {
            try (var held = await(lock.acquire())) {
                await(logOutcome(waitForMs(lock.acquire(), 10)));
            }
        }));
        assertLog("10 threw TimeoutError");
        assertThat(lock.isLocked()).isFalse();
    }

    @Test
    void itemsOfCancelledTakersKeepTheirOrder() {
        loop.run(async(() -> {
            List<Task<String>> takers = List.of(createTask(queue.take()), createTask(queue.take()));
            await(sleep(0));
            log(queue.offer("a") + " " + queue.offer("b") + " " + queue.offer("c") + " " + queue.poll());
            takers.forEach(Task::cancel);
            await(gatherSettled(takers));
            log(queue.poll() + queue.poll() + queue.size());
        }));
        assertLog("0 true true false null", "0 ab0");
    }

    @Test
    void aCancelledPutAddsNothingAndNoPutOvertakesAWaitingOne() {
        loop.run(async(() -> {
            await(gather(queue.put("a"), queue.put("b")));
            Task<Void> cancelled = createTask(queue.put("wrong"));
            createTask(queue.put("c"));
            await(sleep(0));
            log(queue.poll());
            cancelled.cancel();
            log(queue.poll());
            await(queue.put("d"));
            log(queue.poll() + queue.poll());
        }));
        assertLog("0 a", "0 b", "0 cd");
    }

    @Test
    void closingRefusesThoseWhoWaitButKeepsTheItems() {
        AsyncQueue<String> empty = new AsyncQueue<>();
        loop.run(async(() -> {
            await(gather(queue.put("a"), queue.put("b")));
            await(gather(
                    logOutcome(queue.put("c")),
                    logOutcome(empty.take()),
                    after(10, queue::close),
                    after(20, empty::close)));
            for (String item : awaitEach(queue)) {
                log(item);
            }
            await(logOutcome(queue.take()));
        }));
        assertLog(
                "10 threw IllegalStateException",
                "20 threw IllegalStateException",
                "20 a",
                "20 b",
                "20 threw IllegalStateException");
    }

    @Test
    void theLastItemOfAClosedQueueSurvivesItsTakersCancel() {
        loop.run(async(() -> {
            Task<String> first = createTask(queue.take());
            Task<String> second = createTask(queue.take());
            await(sleep(0));
            await(queue.put("a"));
            queue.close();
            first.cancel();
            await(logOutcome(second));
        }));
        assertLog("0 got a");
    }

    @Test
    void leavingAwaitEachDoesNotCloseTheQueue() {
        loop.run(async(() -> {
            await(queue.put("a"));
            for (String item : awaitEach(queue)) {
                log(item);
                break;
            }
            log(queue.offer("b"));
        }));
        assertLog("0 a", "0 true");
    }

    @Test
    void aQueueBelongsToTheLoopThatFirstUsesIt() {
        loop.run(async(() -> {
            await(queue.put("a"));
            await(logOutcome(toThread(queue::poll)));
        }));
        assertLog("0 threw IllegalStateException");
        assertThrows(IllegalStateException.class, () -> Loop.create().run(queue.take()));
    }

    @Test
    @SuppressWarnings("blocking-call")
    void anEventWakesThoseWhoWaitedWhenItWasSetFromAnyThread() {
        AsyncEvent event = new AsyncEvent();
        loop.run(async(() -> {
            createTask(logOutcome(event.whenSet()));
            await(sleepMs(10));
            CompletableFuture.runAsync(event::set).join();
            event.clear();
            await(logOutcome(waitForMs(event.whenSet(), 10)));
            event.set();
            await(logOutcome(waitForMs(event.whenSet(), 0)));
        }));
        assertLog("10 got null", "20 threw TimeoutError", "20 got null");
    }
}
