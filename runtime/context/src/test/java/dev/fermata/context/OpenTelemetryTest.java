package dev.fermata.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Logs and spans follow the task"
 */
@SuppressWarnings("try") // A scope is only there to be closed.
class OpenTelemetryTest {
    // With no processor, the SDK records no spans.
    private final Tracer tracer = SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
            .build()
            .get("test");

    @Test
    void scopesStayOpenAcrossAwaits() {
        Span host = tracer.spanBuilder("host").startSpan();
        try (Scope scope = host.makeCurrent()) {
            Loop.withVirtualTime().run(gather(nest(host, 3), nest(host, 2)));
            assertThat(Span.current()).isSameInstanceAs(host);
        }
        assertThat(Context.current()).isSameInstanceAs(Context.root());
    }

    @Test
    void aScopeThatATaskLeavesOpenDoesNotReachTheThread() {
        @SuppressWarnings("MustBeClosedChecker")
        Span inside = run(async(() -> {
            Scope unused = tracer.spanBuilder("leaked").startSpan().makeCurrent();
            await(sleep(0));
            return Span.current();
        }));
        assertThat(((ReadableSpan) inside).getName()).isEqualTo("leaked");
        assertThat(Context.current()).isSameInstanceAs(Context.root());
    }

    @Test
    void micrometerMayCarryTheSpanToo() {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new SpanAccessor());
        try {
            scopesStayOpenAcrossAwaits();
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("span");
        }
    }

    @Async
    private Coroutine<Void> nest(Span parent, int depth) {
        Span span = tracer.spanBuilder("depth " + depth).startSpan();
        assertThat(((ReadableSpan) span).getParentSpanContext()).isEqualTo(parent.getSpanContext());
        try (Scope scope = span.makeCurrent()) {
            await(sleep(1));
            if (depth > 0) {
                await(nest(span, depth - 1));
                await(gather(nest(span, depth - 1), nest(span, 0)));
            }
            assertThat(await(toThread(Span::current))).isSameInstanceAs(span);
            assertThat(Span.current()).isSameInstanceAs(span);
        }
        assertThat(Span.current()).isSameInstanceAs(parent);
        await(sleep(1));
        assertThat(Span.current()).isSameInstanceAs(parent);
        return done();
    }

    /** Makes a new context for each span that it sets, as tracing bridges do. */
    @SuppressWarnings({"MustBeClosedChecker", "ThreadLocalUsage"})
    private static final class SpanAccessor implements ThreadLocalAccessor<Span> {
        private final ThreadLocal<Deque<Scope>> scopes = ThreadLocal.withInitial(ArrayDeque::new);

        @Override
        public Object key() {
            return "span";
        }

        @Override
        public Span getValue() {
            return Span.fromContextOrNull(Context.current());
        }

        @Override
        public void setValue(Span span) {
            scopes.get().push(span.makeCurrent());
        }

        @Override
        public void setValue() {
            scopes.get().push(Context.root().makeCurrent());
        }

        @Override
        public void restore(Span previous) {
            restore();
        }

        @Override
        public void restore() {
            if (!scopes.get().isEmpty()) {
                scopes.get().pop().close();
            }
        }
    }
}
