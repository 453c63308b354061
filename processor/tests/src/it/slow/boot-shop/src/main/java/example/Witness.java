package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.micrometer.tracing.Tracer;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.MDC;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.stereotype.Component;

/** Notes each step that doesn't have its own request's user, MDC and span. */
@Component
class Witness {
    final Queue<String> strangers = new ConcurrentLinkedQueue<>();
    final AtomicInteger atWork = new AtomicInteger();
    private final Tracer tracer;

    Witness(Tracer tracer) {
        this.tracer = tracer;
    }

    @Async
    Coroutine<Void> check(int id) {
        String trace = "%016d".formatted(id);
        String user = await(ReactiveSecurityContextHolder.getContext())
                .getAuthentication()
                .getName();
        String span = tracer.currentSpan() == null
                ? null
                : tracer.currentSpan().context().traceId();
        List<String> seen = Arrays.asList(user, MDC.get("request"), shortened(MDC.get("traceId")), shortened(span));
        if (!seen.equals(List.of("user" + id % 8, "" + id, trace, trace))) {
            strangers.add(id + " saw " + seen);
        }
        return done();
    }

    /** Brave leaves out the upper half of a trace id if that is zero. */
    private static String shortened(String traceId) {
        return traceId == null ? null : traceId.substring(traceId.length() - 16);
    }
}
