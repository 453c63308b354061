package dev.fermata.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;

import brave.Tracing;
import brave.handler.SpanHandler;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.contextpropagation.ObservationAwareSpanThreadLocalAccessor;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Logs and spans follow the task"
 */
@SuppressWarnings("try") // A scope is only there to be closed.
class TracingTest {
    private final ObservationRegistry observations = ObservationRegistry.create();
    private Tracer tracer;

    @AfterEach
    void forget() {
        ContextRegistry.getInstance().removeThreadLocalAccessor(ObservationAwareSpanThreadLocalAccessor.KEY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Brave", "OpenTelemetry"})
    void scopesHoldAwaitsAndNobodyElseSeesThem(String library) {
        try (Tracing brave = Tracing.newBuilder()
                        .addSpanHandler(new SpanHandler() {})
                        .build();
                SdkTracerProvider sdk = SdkTracerProvider.builder()
                        .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
                        .build()) {
            tracer = library.equals("Brave")
                    ? new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()))
                    : new OtelTracer(sdk.get("test"), new OtelCurrentTraceContext(), event -> {});
            observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
            ContextRegistry.getInstance()
                    .registerThreadLocalAccessor(new ObservationAwareSpanThreadLocalAccessor(tracer));

            Loop.withVirtualTime().run(gather(nest(4), nest(3), nest(0)));

            assertThat(currentSpan()).isNull();
        }
    }

    /** Spans and observations take turns. */
    @Async
    private Coroutine<Void> nest(int depth) {
        String outer = currentSpan();
        if (depth > 0) {
            try (AutoCloseable scope = depth % 2 == 0
                    ? tracer.withSpan(tracer.nextSpan().start())
                    : Observation.start("step", observations).openScope()) {
                String own = currentSpan();
                assertThat(own).isNotEqualTo(outer);
                await(gather(nest(depth - 1), nest(0)));
                await(nest(depth - 1));
                assertThat(currentSpan()).isEqualTo(own);
            } catch (Exception unexpected) {
                throw new AssertionError(unexpected);
            }
        }
        assertThat(currentSpan()).isEqualTo(outer);
        await(sleep(1));
        assertThat(currentSpan()).isEqualTo(outer);
        return done();
    }

    private String currentSpan() {
        Span span = tracer.currentSpan();
        return span == null ? null : span.context().spanId();
    }
}
