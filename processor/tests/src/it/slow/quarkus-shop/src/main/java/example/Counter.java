package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;

import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.quarkus.security.Authenticated;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Duration;

@Path("/")
@Authenticated
public class Counter {
    @Inject
    Transfers transfers;

    @Inject
    Witness witness;

    @Async
    @GET
    @Path("async/transfer/{id}")
    public Uni<String> transfer(int id) {
        return serve(id, Long.MAX_VALUE / 1000);
    }

    @Async
    @GET
    @Path("async/timed/{id}/{micros}")
    public Uni<String> timed(int id, long micros) {
        return serve(id, micros);
    }

    @Async
    private Uni<String> serve(int id, long micros) {
        witness.begin(id);
        witness.atWork.incrementAndGet();
        try {
            await(waitFor(from(transfers.transfer(id)), Duration.ofNanos(micros * 1000)));
            return Uni.createFrom().item("done");
        } catch (TimeoutError e) {
            await(transfers.note(id, "late"));
            return Uni.createFrom().item("timed out");
        } finally {
            witness.atWork.decrementAndGet();
            witness.check(id, "in the endpoint's cleanup");
        }
    }

    @GET
    @Path("operators/transfer/{id}")
    public Uni<String> transferWithOperators(int id) {
        witness.begin(id);
        return transfers
                .transferWithOperators(id)
                .invoke(() -> witness.check(id, "in an operator"))
                .replaceWith("done");
    }
}
