package dev.fermata.rules.flow;

import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.endFlow;

import dev.fermata.annotations.Async;
import java.util.concurrent.Flow;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/** The Reactive Streams TCK, on a method that returns a {@code Flow.Publisher}. */
public final class FlowTckTest extends FlowPublisherVerification<Long> {
    public FlowTckTest() {
        super(new TestEnvironment(10_000, 50, 50), 300);
    }

    @Async
    @Override
    public Flow.Publisher<Long> createFlowPublisher(long count) {
        for (long item = 0; item < count; item++) {
            emit(item);
        }
        return endFlow();
    }

    /** Null skips the tests that want an error before any request, when our body has not started. */
    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
        return null;
    }
}
