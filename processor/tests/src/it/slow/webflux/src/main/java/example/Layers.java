package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.MDC;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A controller, a service behind a proxy, and a repository, each of which checks its MDC and counts its cleanup. */
@RestController
public class Layers {
    final AtomicInteger entered = new AtomicInteger();
    final AtomicInteger cleanedUp = new AtomicInteger();
    final AtomicInteger cancelled = new AtomicInteger();
    final Queue<String> faults = new ConcurrentLinkedQueue<>();

    @Async
    @GetMapping("/layers/{id}")
    public Mono<String> controller(
            @PathVariable("id") String id, @RequestParam("ms") int ms, @RequestParam("limit") int limit) {
        MDC.put("request", id);
        AtomicInteger open = new AtomicInteger();
        entered.incrementAndGet();
        try {
            return Mono.just(await(waitForMs(from(proxied(service(id, ms, open))), limit)));
        } catch (TimeoutError e) {
            return Mono.just("timed out");
        } catch (CancelledError e) {
            cancelled.incrementAndGet();
            throw e;
        } finally {
            check(id, "request");
            if (open.get() != 0 || MDC.get("layer") != null) {
                faults.add(id + " went on before its callees had cleaned up, or with their MDC");
            }
            cleanedUp.incrementAndGet();
        }
    }

    /** As a transaction does, it subscribes later and on another thread. */
    private static Mono<String> proxied(Mono<String> work) {
        return Mono.usingWhen(
                Mono.just("connection").publishOn(Schedulers.parallel()),
                connection -> work,
                connection -> Mono.empty());
    }

    @Async
    Mono<String> service(String id, int ms, AtomicInteger open) {
        enter(id, open);
        try {
            return repository(id, ms, open);
        } finally {
            await(leave(id, open));
        }
    }

    @Async
    Mono<String> repository(String id, int ms, AtomicInteger open) {
        enter(id, open);
        try {
            await(Mono.delay(Duration.ofMillis(ms)));
            return Mono.just(MDC.get("request"));
        } finally {
            await(leave(id, open));
        }
    }

    private void enter(String id, AtomicInteger open) {
        check(id, "request");
        MDC.put("layer", id);
        entered.incrementAndGet();
        open.incrementAndGet();
    }

    @Async
    private Coroutine<Void> leave(String id, AtomicInteger open) {
        try {
            return from(Mono.delay(Duration.ofMillis(1)).then());
        } finally {
            check(id, "request");
            check(id, "layer");
            open.decrementAndGet();
            cleanedUp.incrementAndGet();
        }
    }

    private void check(String id, String key) {
        if (!id.equals(MDC.get(key))) {
            faults.add(id + " saw the " + key + " " + MDC.get(key));
        }
    }
}
