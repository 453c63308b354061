package example;

import io.opentelemetry.api.trace.Span;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.MDC;

/** Notes each step that doesn't have its own request's user, request scope, MDC and span. */
@Singleton
class Witness {
    final Queue<String> strangers = new ConcurrentLinkedQueue<>();
    final AtomicInteger atWork = new AtomicInteger();

    @Inject
    SecurityIdentity identity;

    @Inject
    Visit visit;

    void begin(int id) {
        MDC.put("request", "" + id);
        visit.begin(id);
    }

    void check(int id, String where) {
        String trace = "%032d".formatted(id);
        List<Object> seen;
        try {
            seen = Arrays.asList(
                    identity.getPrincipal().getName(),
                    visit.id(),
                    MDC.get("request"),
                    MDC.get("traceId"),
                    Span.current().getSpanContext().getTraceId());
        } catch (RuntimeException noScope) {
            seen = List.of(noScope);
        }
        if (!seen.equals(List.of("user" + id % 8, id, "" + id, trace, trace))) {
            strangers.add(id + " saw " + seen + " " + where);
        }
    }
}
