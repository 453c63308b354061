package dev.fermata.rules.flow;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.iterate;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: Streams keep backpressure"
 */
final class IterateRulesTest extends Scenario {
    private final Source source = new Source();
    private final AsyncIterator<Integer> items = Adapters.iterate(source, 4, item -> log("discarded " + item));

    /** A publisher that the test drives. */
    private final class Source implements Flow.Publisher<Integer>, Flow.Subscription {
        Flow.Subscriber<? super Integer> subscriber;

        @Override
        public void subscribe(Flow.Subscriber<? super Integer> offered) {
            subscriber = offered;
            offered.onSubscribe(this);
        }

        @Override
        public void request(long count) {
            log("requested " + count);
        }

        @Override
        public void cancel() {
            log("cancelled");
        }

        void send(Integer... all) {
            Arrays.stream(all).forEach(subscriber::onNext);
        }
    }

    @Async
    private Coroutine<String> read(int most) {
        for (int item : awaitEach(items)) {
            log("item " + item);
            if (--most == 0) {
                break;
            }
        }
        return result("the end");
    }

    /** Reads, while the action signals after 10 ms. */
    private void readWhile(int most, Runnable signals) {
        loop.run(gather(logOutcome(read(most)), after(10, signals)));
    }

    @Test
    void itSubscribesAtTheFirstNextAndKeepsToItsPrefetch() {
        loop.run(async(() -> {
            await(sleepMs(5));
            createTask(after(10, () -> source.send(1, 2, 3, 4)));
            createTask(after(20, () -> source.subscriber.onComplete()));
            await(logOutcome(read(99)));
        }));
        assertLog(
                "5 requested 4",
                "15 item 1",
                "15 item 2",
                "15 item 3",
                "15 requested 3",
                "15 item 4",
                "25 got the end");
    }

    @Test
    void theItemsComeBeforeAFailure() {
        readWhile(99, () -> {
            source.send(1, 2);
            source.subscriber.onError(failure);
        });
        assertLog("0 requested 4", "10 item 1", "10 item 2", "10 threw failure");
    }

    @Test
    void leavingEarlyCancelsAndDiscardsTheRest() {
        readWhile(1, () -> source.send(1, 2));
        source.send(3);
        assertLog("0 requested 4", "10 item 1", "10 cancelled", "10 discarded 2", "10 got the end", "10 discarded 3");
    }

    @Test
    void aCancelOfTheReaderCancelsTheSubscription() {
        runCancelling(read(99), 10);
        assertLog("0 requested 4", "10 cancelled", "10 threw CancelledError");
    }

    @Test
    void aFailureThatTheReaderNeverReachesIsReported() {
        readWhile(1, () -> {
            source.send(1);
            source.subscriber.onError(failure);
        });
        assertLog("0 requested 4", "10 item 1", "10 reported failure", "10 got the end");
    }

    @Test
    void itSurvivesANextThatTimesOutAndIsCancelledWithItsLoop() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(items.next(), 5)));
            source.send(1);
            await(logOutcome(items.next()));
        }));
        assertLog("0 requested 4", "5 threw TimeoutError", "5 got Optional[1]", "5 cancelled");
    }

    @Test
    void itemsThatAGatherDropsGoBackInOrder() {
        loop.run(async(() -> {
            createTask(after(1, () -> source.send(1, 2)));
            await(gatherSettled(gather(items.next(), items.next(), failAfter(5, failure))));
            await(read(2));
        }));
        assertLog("0 requested 4", "5 item 1", "5 item 2", "5 cancelled");
    }

    @Test
    void tooManyItemsFailTheAwait() {
        readWhile(99, () -> source.send(1, 2, 3, 4, 5));
        assertLog(
                "0 requested 4",
                "10 discarded 5",
                "10 cancelled",
                "10 item 1",
                "10 item 2",
                "10 item 3",
                "10 item 4",
                "10 threw IllegalStateException");
    }

    @Test
    void aNullFailsTheAwaitAndThePublishersCall() {
        readWhile(99, () -> assertThrows(NullPointerException.class, () -> source.send(1, null)));
        assertLog("0 requested 4", "10 cancelled", "10 item 1", "10 threw NullPointerException");
    }

    @Test
    void aSecondEndFailsTheAwait() {
        readWhile(99, () -> {
            source.subscriber.onComplete();
            source.subscriber.onError(failure);
        });
        assertLog("0 requested 4", "10 threw IllegalStateException");
    }

    @Test
    void aSecondEndThatComesAfterTheAwaitIsReported() {
        Runnable end = () -> source.subscriber.onComplete();
        loop.run(gather(logOutcome(read(99)), after(10, end), after(20, end)));
        assertLog("0 requested 4", "10 got the end", "20 reported IllegalStateException");
    }

    @Test
    void whatSubscribeThrowsTheAwaitThrows() {
        Flow.Publisher<Integer> broken = subscriber -> {
            throw unchecked(failure);
        };
        loop.run(logOutcome(iterate(broken).next()));
        assertLog("0 threw failure");
    }

    @Test
    void aPublisherThatNeverRunsOutLetsACancelStrike() {
        Flow.Publisher<Integer> endless = subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {
                for (int i = 0; i < count; i++) {
                    subscriber.onNext(i);
                }
            }

            @Override
            public void cancel() {
                log("cancelled");
            }
        });
        Coroutine<Void> reading = async(() -> {
            for (int item : awaitEach(iterate(endless))) {
                assertThat(item).isLessThan(32);
            }
        });
        loop.run(logOutcome(waitFor(reading, 0)));
        assertLog("0 cancelled", "0 threw TimeoutError");
    }

    @Test
    void itemsFromOtherThreadsArriveInOrder() {
        List<Integer> sent = IntStream.range(0, 20_000).boxed().toList();
        List<Integer> received = new ArrayList<>();
        SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>();
        Coroutine<Void> reading = async(() -> {
            for (int item : awaitEach(iterate(publisher))) {
                received.add(item);
            }
        });
        Asyncio.run(gather(reading, toThread(() -> {
            sent.forEach(publisher::submit);
            publisher.close();
        })));
        assertThat(received).isEqualTo(sent);
    }
}
