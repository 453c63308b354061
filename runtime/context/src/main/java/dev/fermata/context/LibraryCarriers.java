package dev.fermata.context;

import dev.fermata.ContextCarrier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries the context of whichever libraries are present. Only Fermata should make one.
 *
 * <p>They are one carrier because they overlap: an accessor of Micrometer's or a tracer may write the MDC or another tracer's
 * context. So all are read before any is written, and the exact copies are written last.
 *
 * <p>A task's scopes open in one step and close in another, so scopes around each step wouldn't nest with them. What each
 * library has as current is swapped in place instead, and the task's own scopes stay open meanwhile.
 */
public final class LibraryCarriers implements ContextCarrier<@Nullable Object[]> {
    private static final Library[] PRESENT = present();

    /** For {@link java.util.ServiceLoader}. */
    public LibraryCarriers() {}

    private static Library[] present() {
        boolean brave = Library.isPresent("brave.propagation.ThreadLocalCurrentTraceContext");
        boolean openTelemetry = Library.isPresent("io.opentelemetry.context.Context");
        List<Library> present = new ArrayList<>();
        if (Library.isPresent("io.micrometer.context.ContextRegistry")) {
            present.add(new MicrometerCarrier(brave || openTelemetry));
        }
        if (Library.isPresent("io.micrometer.observation.ObservationRegistry")) {
            present.add(new ObservationCarrier());
        }
        if (Library.isPresent("io.quarkus.arc.Arc")) {
            present.add(new RequestScopeCarrier());
        }
        if (Library.isPresent("io.grpc.Context")) {
            present.add(new GrpcCarrier(!Library.isPresent("io.grpc.override.ContextStorageOverride")));
        }
        if (brave) {
            present.addAll(BraveCarrier.all());
        }
        if (openTelemetry) {
            present.add(new OpenTelemetryCarrier());
        }
        if (Library.isPresent("org.slf4j.MDC")) {
            present.add(new MdcCarrier());
        }
        return present.toArray(Library[]::new);
    }

    @Override
    public boolean isAvailable() {
        return PRESENT.length > 0;
    }

    @Override
    public @Nullable Object[] capture() {
        @Nullable Object[] states = new Object[PRESENT.length];
        for (int i = 0; i < states.length; i++) {
            states[i] = PRESENT[i].capture();
        }
        return states;
    }

    @Override
    public void install(@Nullable Object[] states) {
        installFrom(0, states);
    }

    /** A user's accessor that throws must not leave one request's id on the next one's lines. */
    private static void installFrom(int first, @Nullable Object[] states) {
        if (first < states.length) {
            try {
                PRESENT[first].install(states[first]);
            } finally {
                installFrom(first + 1, states);
            }
        }
    }

    @Override
    public void clear() {
        install(new Object[PRESENT.length]);
    }
}
