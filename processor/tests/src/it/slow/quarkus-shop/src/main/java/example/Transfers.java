package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;

import dev.fermata.annotations.Async;
import io.quarkus.hibernate.reactive.panache.common.WithTransaction;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

@ApplicationScoped
class Transfers {
    @Inject
    Witness witness;

    @Async
    @WithTransaction
    Uni<Void> transfer(int id) {
        await(Entry.add(id, "debit", -5));
        await(Entry.add(id, "hold", -1));
        try {
            witness.check(id, "in the transaction");
            return credit(id);
        } finally {
            await(sleepMs(1));
            await(Entry.add(id, "release", 1));
            witness.check(id, "in its cleanup");
        }
    }

    @Async
    @WithTransaction
    Uni<Void> credit(int id) {
        await(sleepMs(1));
        return Entry.add(id, "credit", 5);
    }

    @Async
    @WithTransaction
    Uni<Void> note(int id, String kind) {
        await(Entry.add(id, kind, 0));
        await(sleepMs(1));
        if (kind.equals("declined")) {
            throw new IllegalStateException("declined");
        }
        return Uni.createFrom().voidItem();
    }

    /** Leaves both entries to the flush at the transaction's end. */
    @Async
    @WithTransaction
    Uni<Void> notePair(int id, String kind) {
        await(Entry.of(id, kind, 0).persist());
        await(Entry.of(id, "after " + kind, 0).persist());
        return Uni.createFrom().voidItem();
    }

    @WithTransaction
    Uni<Void> transferWithOperators(int id) {
        return Entry.add(id, "debit", -5)
                .chain(() -> Entry.add(id, "hold", -1))
                .chain(() -> Entry.add(id, "credit", 5))
                .chain(() -> Entry.add(id, "release", 1));
    }
}
