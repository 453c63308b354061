package example;

import dev.fermata.annotations.Async;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

@Service
class Entries {
    private final DatabaseClient database;

    Entries(DatabaseClient database) {
        this.database = database;
    }

    Mono<Void> add(int request, String kind, int amount) {
        return database.sql("insert into entry (request, kind, amount) values (:request, :kind, :amount)")
                .bind("request", request)
                .bind("kind", kind)
                .bind("amount", amount)
                .then();
    }

    Mono<Boolean> has(int request, String kind) {
        return database.sql("select 1 from entry where request = :request and kind = :kind")
                .bind("request", request)
                .bind("kind", kind)
                .fetch()
                .first()
                .hasElement();
    }

    @Async
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    Mono<Void> note(int request, String kind) {
        return add(request, kind, 0);
    }
}
