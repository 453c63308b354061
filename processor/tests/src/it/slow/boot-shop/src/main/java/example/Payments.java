package example;

import static dev.fermata.reactor.ReactorAsync.await;

import dev.fermata.annotations.Async;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Books a payment in a ledger that may be slow to answer. */
@Service
class Payments {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final Retry RETRY =
            Retry.backoff(2, Duration.ofMillis(100)).filter(TimeoutException.class::isInstance);

    private final Entries entries;

    Payments(Entries entries) {
        this.entries = entries;
    }

    /** Has a bug: an attempt that times out may have been booked all the same. */
    Mono<Void> payBlindly(int id) {
        return Mono.defer(() -> entries.add(id, "payment", 5)).timeout(TIMEOUT).retryWhen(RETRY);
    }

    Mono<Void> pay(int id) {
        return payUnlessPaid(id).timeout(TIMEOUT).retryWhen(RETRY);
    }

    @Async
    private Mono<Void> payUnlessPaid(int id) {
        if (!await(entries.has(id, "payment"))) {
            await(entries.add(id, "payment", 5));
        }
        return Mono.empty();
    }
}
