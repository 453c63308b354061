package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.reactor.ReactorAsync;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

@Service
class Transfers {
    private final Entries entries;
    private final Witness witness;

    Transfers(Entries entries, Witness witness) {
        this.entries = entries;
        this.witness = witness;
    }

    @Async
    @Transactional
    @PreAuthorize("hasRole('CUSTOMER')")
    Mono<Void> transfer(int id) {
        await(entries.add(id, "debit", -5));
        await(entries.add(id, "hold", -1));
        try {
            await(witness.check(id));
            if (id % 3 == 0) {
                await(entries.note(id, "audit"));
            }
            return entries.add(id, "credit", 5);
        } finally {
            await(sleepMs(1));
            await(entries.add(id, "release", 1));
            await(witness.check(id));
        }
    }

    @Transactional
    @PreAuthorize("hasRole('CUSTOMER')")
    Mono<Void> transferWithOperators(int id) {
        return entries.add(id, "debit", -5)
                .then(entries.add(id, "hold", -1))
                .then(entries.add(id, "credit", 5))
                .then(Mono.delay(Duration.ofMillis(1)))
                .then(entries.add(id, "release", 1));
    }

    @Transactional
    Mono<Void> noteWithOperators(int id, String kind) {
        return entries.add(id, "before " + kind, 0).then(entries.note(id, kind));
    }

    @Async
    @Transactional
    Mono<Void> noteIfPossible(int id) {
        try {
            await(waitFor(ReactorAsync.from(entries.note(id, "noted")), 0.05));
            return Mono.empty();
        } catch (TimeoutError noConnection) {
            return entries.add(id, "skipped", 0);
        }
    }

    /** Its task writes after the transaction has ended. */
    @Async
    @Transactional
    Mono<Void> leaveWorkBehind(int id, CompletableFuture<Void> go) {
        createTask(async(() -> {
            await(go);
            await(entries.add(id, "afterwards", 0));
        }));
        return Mono.empty();
    }
}
