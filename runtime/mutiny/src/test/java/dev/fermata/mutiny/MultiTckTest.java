package dev.fermata.mutiny;

import static dev.fermata.Asyncio.emit;

import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Multi;
import java.util.concurrent.Flow;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/**
 * The Reactive Streams TCK, on a method that returns a Multi.
 *
 * @see "Semantics: Streams keep backpressure"
 */
public final class MultiTckTest extends FlowPublisherVerification<Long> {
    /** Signals get 20 s, which costs nothing unless one is missing. Each check for silence takes 30 ms. */
    public MultiTckTest() {
        super(new TestEnvironment(20_000, 30, 30), 300);
    }

    @Async
    @Override
    public Multi<Long> createFlowPublisher(long count) {
        for (long item = 0; item < count; item++) {
            emit(item);
        }
        return Multi.createFrom().empty();
    }

    /** Null skips the tests that want an error before any request, when the body has not started. */
    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
        return null;
    }
}
