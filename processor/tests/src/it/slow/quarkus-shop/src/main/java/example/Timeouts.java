package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static java.time.Duration.ofMillis;

import dev.fermata.TimeoutError;
import io.quarkus.security.Authenticated;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlConnection;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** Endpoints whose transactions are held up for longer than they wait. */
@Path("/timeouts")
@Authenticated
public class Timeouts {
    @Inject
    Transfers transfers;

    @Inject
    Mutiny.SessionFactory sessions;

    @Inject
    Pool pool;

    @GET
    @Path("one/{id}/{kind}")
    public Uni<String> one(int id, String kind) {
        return orLate(id, asyncUni(() -> await(transfers.notePair(id, kind), ofMillis(300))));
    }

    @GET
    @Path("two/{id}/{kind}")
    public Uni<String> two(int id, String kind) {
        Uni<Void> inner = asyncUni(() -> await(transfers.notePair(id, kind), ofMillis(300)));
        return orLate(id, asyncUni(() -> await(inner, ofMillis(400))));
    }

    @GET
    @Path("operator/{id}/{kind}")
    public Uni<String> operator(int id, String kind) {
        return orFallBack(id, transfers.notePair(id, kind));
    }

    @GET
    @Path("operator-on-a-body/{id}/{kind}")
    public Uni<String> operatorOnABody(int id, String kind) {
        return orFallBack(id, asyncUni(() -> await(transfers.notePair(id, kind))));
    }

    /** Mutiny's timer is on another thread, where Hibernate can't be used. */
    private Uni<String> orFallBack(int id, Uni<Void> work) {
        Context request = Vertx.currentContext();
        Uni<Void> back = Uni.createFrom().voidItem().emitOn(job -> request.runOnContext(nothing -> job.run()));
        return work.replaceWith("done").ifNoItem().after(ofMillis(300)).recoverWithUni(back.chain(() -> late(id)));
    }

    @GET
    @Path("no-connection/{id}")
    public Uni<String> noConnection(int id) {
        return orLate(id, asyncUni(() -> {
            List<SqlConnection> all = new ArrayList<>();
            try {
                while (all.size() < Desk.POOL_SIZE) {
                    all.add(await(pool.getConnection()));
                }
                await(gatherSettled(waitFor(transfers.note(id, "starved"), ofMillis(50))));
                await(sessions.withTransaction(session -> session.persist(Entry.of(id, "starved", 0))), ofMillis(50));
            } finally {
                all.forEach(SqlConnection::closeAndForget);
            }
        }));
    }

    private Uni<String> orLate(int id, Uni<Void> work) {
        return work.replaceWith("done").onFailure(TimeoutError.class).recoverWithUni(() -> late(id));
    }

    private Uni<String> late(int id) {
        return transfers.note(id, "late").replaceWith("timed out");
    }
}
