package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.rules.support.OtherLoop.get;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.rules.support.OtherLoop;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Permits and items that cross from one loop to another through {@code Loop.call}.
 *
 * @see "Semantics: A value is received or discarded, once"
 */
final class SharedCallRulesTest extends Scenario {
    private final OtherLoop caller = new OtherLoop();
    private final OtherLoop called = new OtherLoop();
    private final AsyncQueue<String> queue = AsyncQueue.shared(2);

    @AfterEach
    void endLoops() {
        called.resume();
        caller.close();
        called.close();
    }

    /** Lets the call end, holds up its loop, and returns once a failing sibling has made the caller drop the value. */
    private void dropValueOf(Coroutine<?> work) {
        CompletableFuture<Object> sibling = new CompletableFuture<>();
        Future<?> gathering = caller.start(gather(called.loop.call(work), Asyncio.from(sibling)));
        caller.flush();
        called.flush();
        called.flush();
        caller.flush();
        called.stall();
        sibling.completeExceptionally(failure);
        assertThrows(IOException.class, () -> get(gathering));
    }

    @Test
    void anItemIsBackAtTheHeadBeforeTheCallerGoesOn() {
        List.of("a", "b").forEach(queue::offer);
        dropValueOf(queue.take());
        assertThat(queue.poll()).isEqualTo("a");
        assertThat(queue.poll()).isEqualTo("b");
    }

    @Test
    void aPermitIsBackBeforeTheCallerGoesOnAlsoThroughWaitFor() {
        AsyncLock lock = AsyncLock.shared();
        dropValueOf(waitFor(lock.acquire(), 3600.0));
        assertThat(lock.isLocked()).isFalse();
    }

    @Test
    void theUsersOwnDiscardStillRunsOnTheLoopThatWasCalled() {
        CompletableFuture<Thread> discardedOn = new CompletableFuture<>();
        queue.offer("a");
        dropValueOf(Asyncio.from(queue.take(), item -> discardedOn.complete(Thread.currentThread())));
        called.resume();
        assertThat(get(discardedOn)).isEqualTo(get(called.host.submit(Thread::currentThread)));
        assertThat(queue.size()).isEqualTo(0);
    }

    @Test
    void aCancelThatOvertakesAPermitOnItsWayHomeReleasesIt() {
        AsyncSemaphore one = AsyncSemaphore.shared(1);
        Permit held = Asyncio.run(one.acquire());
        Future<Permit> waiter = caller.start(called.loop.call(one.acquire()));
        called.flush();
        caller.stall();
        held.close();
        called.flush();
        called.flush();
        assertThat(one.available()).isEqualTo(0);
        called.stall();
        waiter.cancel(true);
        caller.resume();
        caller.flush();
        assertThat(one.available()).isEqualTo(1);
    }

    @Test
    void anItemGoesBackIfTheCallersLoopIsAbandoned() {
        var unused = caller.start(called.loop.call(queue.take()));
        called.flush();
        Future<String> next = called.start(queue.take());
        caller.stall();
        queue.offer("a");
        called.flush();
        called.flush();
        caller.host.shutdownNow();
        assertThat(get(next)).isEqualTo("a");
    }

    @Test
    void aValueIsDiscardedIfItsLoopIsAbandonedJustAsTheCancelledWorkEnds() {
        CompletableFuture<Future<String>> call = new CompletableFuture<>();
        CompletableFuture<String> discarded = new CompletableFuture<>();
        call.complete(caller.start(called.loop.call(suspend(continuation -> {
            continuation.onDiscard(discarded::complete);
            get(call).cancel(true);
            caller.flush();
            called.host.shutdown();
            continuation.resume("value");
        }))));
        assertThat(get(discarded)).isEqualTo("value");
    }
}
