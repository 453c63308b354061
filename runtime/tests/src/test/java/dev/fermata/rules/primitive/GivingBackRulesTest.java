package dev.fermata.rules.primitive;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The library's own permits, items and connections, when they are not passed on.
 *
 * @see "Semantics: A value is received or discarded, once"
 */
final class GivingBackRulesTest extends Scenario {
    private final AsyncQueue<String> queue = new AsyncQueue<>(3);

    private List<String> drained() {
        return Stream.generate(queue::poll).takeWhile(Objects::nonNull).toList();
    }

    @Test
    void aGatherOfLocksThatTimesOutReleasesTheOneItHad() {
        AsyncLock free = new AsyncLock();
        AsyncLock taken = new AsyncLock();
        loop.run(async(() -> {
            await(taken.acquire());
            await(logOutcome(waitForMs(gather(free.acquire(), taken.acquire()), 5)));
            log(free.isLocked() + " " + taken.isLocked());
        }));
        assertLog("5 threw TimeoutError", "5 false true");
    }

    @Test
    void aPermitThatComesAfterItsShieldWasLeftIsReleased() {
        AsyncSemaphore one = new AsyncSemaphore(1);
        loop.run(async(() -> {
            Permit held = await(one.acquire());
            await(logOutcome(waitForMs(shield(one.acquire()), 5)));
            held.close();
            await(after(5, () -> log(one.available())));
        }));
        assertLog("5 threw TimeoutError", "10 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "full", "closed"})
    void itemsGoBackToTheHeadOfTheirQueueInOrder(String state) {
        List<String> later = state.equals("full") ? List.of("d", "e", "f") : List.of("d");
        loop.run(async(() -> {
            Stream.of("a", "b", "c").forEach(queue::offer);
            createTask(after(1, () -> later.forEach(queue::offer)));
            if (state.equals("closed")) {
                createTask(after(2, queue::close));
            }
            await(logOutcome(gather(queue.take(), queue.next(), queue.take(), failAfter(5, failure))));
            log(String.join("", drained()));
        }));
        assertLog("5 threw failure", "5 abc" + String.join("", later));
    }

    @Test
    void itemsKeepTheirOrderWhateverTheOrderOfTheArguments() {
        loop.run(async(() -> {
            Stream.of("a", "b", "c").forEach(queue::offer);
            await(logOutcome(gather(gather(queue.take()), queue.take(), shield(queue.take()), failAfter(5, failure))));
            log(drained());
        }));
        assertLog("5 threw failure", "5 [a, b, c]");
    }

    @Test
    void anItemThatGoesBackWakesATaker() {
        loop.run(async(() -> {
            queue.offer("a");
            createTask(gatherSettled(waitForMs(gather(queue.take(), sleep(1)), 5)));
            await(sleepMs(1));
            await(logOutcome(queue.take()));
            await(sleepMs(1));
        }));
        assertLog("5 got a");
    }

    @Test
    void aRaceThatIsCancelledWhileItsLoserCleansUpPutsTheItemBack() {
        loop.run(async(() -> {
            createTask(after(1, () -> queue.offer("a")));
            await(logOutcome(waitForMs(race(queue.take(), tidy("loser", 100)), 5)));
            log(drained());
        }));
        assertLog("5 threw TimeoutError", "5 [a]");
    }

    @Test
    void aConnectionIsClosed() {
        Promise<Void> accepted = new Promise<>();
        Promise<String> lastLine = new Promise<>();
        loop.run(async(() -> {
            Server server = await(Tcp.listen(
                    "127.0.0.1",
                    0,
                    peer -> async(() -> {
                        accepted.complete(null);
                        lastLine.complete(await(peer.readLine()));
                    })));
            Coroutine<String> failsOnceConnected = async(() -> {
                await(accepted);
                return await(failAfter(5, failure));
            });
            await(logOutcome(gather(Tcp.connect("127.0.0.1", server.port()), failsOnceConnected)));
            await(logOutcome(lastLine));
            server.close();
        }));
        assertLog("5 threw failure", "5 got null");
    }
}
