package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.annotations.Async;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.event.EventListener;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Async methods that Spring itself calls or wraps. */
@Service
class BackOffice {
    record Restocked(String item) {}

    static final Queue<String> LOG = new ConcurrentLinkedQueue<>();

    private final Entries entries;

    BackOffice(Entries entries) {
        this.entries = entries;
    }

    @Async
    @Scheduled(initialDelay = 0)
    Mono<Void> open() {
        await(sleepMs(1));
        LOG.add("opened");
        return Mono.empty();
    }

    @Async
    @EventListener
    Mono<Void> on(Restocked event) {
        await(sleepMs(1));
        LOG.add("restocked " + event.item());
        return Mono.empty();
    }

    @Async
    @Retryable(delay = 1)
    public Mono<Integer> flaky(AtomicInteger attempts) {
        await(sleepMs(1));
        if (attempts.incrementAndGet() < 3) {
            throw new IllegalStateException("not yet");
        }
        return Mono.just(attempts.get());
    }

    @Async
    @Cacheable(cacheNames = "prices", key = "#item")
    public Mono<Integer> price(String item, AtomicInteger lookUps) {
        await(sleepMs(1));
        return Mono.just(lookUps.incrementAndGet());
    }

    @Async
    Mono<Void> startBackgroundWork(int id) {
        createTask(failed(new IllegalStateException("the printer is on fire")));
        createTask(async(() -> {
            try {
                await(sleep(3600.0));
            } finally {
                await(entries.note(id, "closed"));
            }
        }));
        return Mono.empty();
    }
}
