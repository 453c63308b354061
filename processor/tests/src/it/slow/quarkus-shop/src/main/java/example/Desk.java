package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;

import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.quarkus.security.Authenticated;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlConnection;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerResponseContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.rest.client.inject.RestClient;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.slf4j.MDC;

/** Endpoints that try each way to suspend, and those that the test asks for the shop's state. */
@Path("/desk")
@Authenticated
public class Desk {
    static final int POOL_SIZE = 20;

    private final AsyncLock lock = AsyncLock.shared();
    private final Uni<String> rates = Uni.createFrom()
            .item("rates")
            .onItem()
            .delayIt()
            .by(Duration.ofMillis(20))
            .memoize()
            .forFixedDuration(Duration.ofMillis(30));

    @Inject
    Witness witness;

    @Inject
    Transfers transfers;

    @Inject
    SecurityIdentity identity;

    @Inject
    Tracer tracer;

    @Inject
    Pool pool;

    @RestClient
    Self self;

    @ServerResponseFilter
    void showMdc(ContainerResponseContext response) {
        response.getHeaders().add("x-request", String.valueOf(MDC.get("request")));
    }

    @GET
    @Path("whoami")
    public Uni<String> whoAmI() {
        return Uni.createFrom().item(identity.getPrincipal().getName());
    }

    @Async
    @GET
    @Path("wander/{id}")
    public Uni<String> wander(int id) {
        witness.begin(id);
        await(sleepMs(1));
        witness.check(id, "after a sleep");
        await(toThread(() -> id));
        witness.check(id, "after toThread");
        try (Permit held = await(lock.acquire())) {
            await(sleepMs(1));
        }
        witness.check(id, "after a lock");
        await(rates);
        witness.check(id, "after a memoized Uni");
        await(gather(inSpan(id, "first"), inSpan(id, "second")));
        return self.whoAmI();
    }

    @Async
    private Coroutine<Void> inSpan(int id, String name) {
        Span outer = Span.current();
        Span span = tracer.spanBuilder(name).startSpan();
        try (Scope scope = span.makeCurrent()) {
            await(sleepMs(1));
            witness.check(id, "in a span");
            if (Span.current() != span || !span.getSpanContext().getSpanId().equals(MDC.get("spanId"))) {
                witness.strangers.add(id + " saw another span than " + name);
            }
        }
        span.end();
        if (Span.current() != outer) {
            witness.strangers.add(id + " lost its span after " + name);
        }
        return done();
    }

    @Async
    @GET
    @Path("stage/{id}")
    public CompletionStage<String> stage(int id) {
        witness.begin(id);
        await(sleepMs(1));
        witness.check(id, "in a CompletionStage method");
        return CompletableFuture.completedFuture("done");
    }

    @Async
    @GET
    @Path("note/{id}/{kind}")
    public Uni<String> note(int id, String kind) {
        await(sleepMs(1));
        try {
            await(transfers.note(id, kind));
            return Uni.createFrom().item("done");
        } catch (IllegalStateException declined) {
            return Uni.createFrom().item("declined");
        }
    }

    @Async
    @GET
    @Path("linger/{id}")
    public Uni<String> linger(int id) {
        witness.begin(id);
        witness.atWork.incrementAndGet();
        try {
            await(sleep(3600.0));
            return Uni.createFrom().item("done");
        } finally {
            await(transfers.note(id, "left"));
            witness.check(id, "after a disconnect");
            witness.atWork.decrementAndGet();
        }
    }

    @Async
    @GET
    @Path("background/{id}")
    public Uni<String> background(int id) {
        createTask(failed(new IllegalStateException("the printer is on fire")));
        createTask(async(() -> {
            try {
                await(sleep(3600.0));
            } finally {
                await(transfers.note(id, "closed"));
            }
        }));
        return Uni.createFrom().item("done");
    }

    @GET
    @Path("strangers")
    public String strangers() {
        return String.join("\n", witness.strangers);
    }

    @GET
    @Path("at-work")
    public int atWork() {
        return witness.atWork.get();
    }

    /** The pool has no figure for that, so this takes all that it can get. */
    @Async
    @GET
    @Path("in-use")
    public Uni<Integer> inUse() {
        List<SqlConnection> free = new ArrayList<>();
        try {
            while (free.size() < POOL_SIZE) {
                free.add(await(waitFor(
                        from(pool.getConnection().subscribeAsCompletionStage(), SqlConnection::closeAndForget), 2)));
            }
        } catch (TimeoutError noneLeft) {
            // The rest are in use.
        }
        free.forEach(SqlConnection::closeAndForget);
        return Uni.createFrom().item(POOL_SIZE - free.size());
    }
}
