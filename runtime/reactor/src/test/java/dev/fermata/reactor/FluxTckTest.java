package dev.fermata.reactor;

import static dev.fermata.Asyncio.emit;

import dev.fermata.annotations.Async;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import reactor.core.publisher.Flux;

/**
 * The Reactive Streams TCK, on a method that returns a Flux.
 *
 * @see "Semantics: Streams keep backpressure"
 */
public final class FluxTckTest extends PublisherVerification<Long> {
    /** A signal that is due may take long on a busy machine, and costs nothing if it doesn't. */
    private static final long SIGNAL_MILLIS = 20_000;

    /** The time that each check for silence takes. Load can't make one fail. */
    private static final long SILENCE_MILLIS = 30;

    /** How long the TCK sleeps before it looks for an error that is due. */
    private static final long POLL_MILLIS = 30;

    private static final long COLLECTION_MILLIS = 300;

    public FluxTckTest() {
        super(new TestEnvironment(SIGNAL_MILLIS, SILENCE_MILLIS, POLL_MILLIS), COLLECTION_MILLIS);
    }

    @Override
    public Publisher<Long> createPublisher(long count) {
        return upTo(count);
    }

    @Async
    private static Flux<Long> upTo(long count) {
        for (long item = 0; item < count; item++) {
            emit(item);
        }
        return Flux.empty();
    }

    /** Null skips the tests that want an error before any request, when the body has not started. */
    @Override
    public Publisher<Long> createFailedPublisher() {
        return null;
    }
}
