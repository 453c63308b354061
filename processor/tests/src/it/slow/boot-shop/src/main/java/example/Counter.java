package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.time.Duration;
import org.slf4j.MDC;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class Counter {
    private final Transfers transfers;
    private final Entries entries;
    private final Witness witness;

    Counter(Transfers transfers, Entries entries, Witness witness) {
        this.transfers = transfers;
        this.entries = entries;
        this.witness = witness;
    }

    @Async
    @GetMapping("/async/transfer/{id}")
    Mono<String> transfer(@PathVariable int id) {
        return timed(id, Long.MAX_VALUE / 1000);
    }

    @Async
    @GetMapping("/async/timed/{id}/{micros}")
    Mono<String> timed(@PathVariable int id, @PathVariable long micros) {
        MDC.put("request", "" + id);
        witness.atWork.incrementAndGet();
        try {
            await(waitFor(from(transfers.transfer(id)), Duration.ofNanos(micros * 1000)));
            return Mono.just("done");
        } catch (TimeoutError e) {
            await(entries.note(id, "late"));
            return Mono.just("timed out");
        } finally {
            witness.atWork.decrementAndGet();
            await(witness.check(id));
        }
    }

    @GetMapping("/operators/transfer/{id}")
    Mono<String> transferWithOperators(@PathVariable int id) {
        return transfers.transferWithOperators(id).thenReturn("done");
    }
}
