package dev.fermata.stress;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncEvent;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The parts of {@code dev.fermata.sync} that other threads may use.
 *
 * @see "Semantics: Waiters are served in order"
 */
final class SyncStressTest {
    private static final int PERMITS = 2;

    @ParameterizedTest
    @EnumSource
    void anEventThatIsSetAsTasksBeginToWaitWakesThemAll(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncEvent event = new AsyncEvent();
            Runnable waiter = () -> Round.get(round.loop.submit(event.whenSet()));
            round.race(waiter, waiter, event::set, event::set);
        });
    }

    @ParameterizedTest
    @EnumSource
    void anEventWakesItsWaiterEvenIfItIsClearedAtOnce(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncEvent event = new AsyncEvent();
            Future<Void> waiter = round.loop.submit(event.whenSet());
            round.flush();
            round.race(event::set, event::clear, event::clear);
            Round.get(waiter);
        });
    }

    @ParameterizedTest
    @EnumSource
    void permitsThatOtherThreadsCloseGoPastACancelledWaiter(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncSemaphore semaphore = new AsyncSemaphore(PERMITS);
            List<Permit> held = acquireAll(round, semaphore);
            Future<Void> cancelled = round.loop.submit(passThrough(semaphore));
            Future<Void> next = round.loop.submit(passThrough(semaphore));
            round.race(held.get(0)::close, held.get(1)::close, () -> cancelled.cancel(true));
            Round.get(next);
            round.endLoop();
            assertThat(semaphore.available()).isEqualTo(PERMITS);
        });
    }

    @ParameterizedTest
    @EnumSource
    void permitsThatAreClosedAsTheLoopEndsComeBack(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncSemaphore semaphore = new AsyncSemaphore(PERMITS);
            List<Permit> held = acquireAll(round, semaphore);
            Future<Void> waiter = round.loop.submit(passThrough(semaphore));
            round.race(held.get(0)::close, held.get(1)::close, round.stopperOf(waiter));
            round.endLoop();
            assertThat(semaphore.available()).isEqualTo(PERMITS);
        });
    }

    private static List<Permit> acquireAll(Round round, AsyncSemaphore semaphore) {
        return Stream.generate(() -> Round.get(round.loop.submit(semaphore.acquire())))
                .limit(PERMITS)
                .toList();
    }

    @Async
    private static Coroutine<Void> passThrough(AsyncSemaphore semaphore) {
        await(semaphore.acquire()).close();
        return done();
    }
}
