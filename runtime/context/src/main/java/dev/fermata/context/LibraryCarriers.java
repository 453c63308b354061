package dev.fermata.context;

import dev.fermata.ContextCarrier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Carries the context of whichever libraries are present. Only {@link java.util.ServiceLoader} should make one.
 *
 * <p>The three are one carrier because they overlap: a Micrometer accessor may read and write the MDC or
 * OpenTelemetry's context. So all are read before any is written, and Micrometer is written first, which leaves the last
 * word to the exact copies.
 */
public final class LibraryCarriers implements ContextCarrier<LibraryCarriers.State> {
    private static final boolean MICROMETER = isPresent("io.micrometer.context.ContextRegistry");
    private static final boolean MDC = isPresent("org.slf4j.MDC");
    private static final boolean OPEN_TELEMETRY = isPresent("io.opentelemetry.context.Context");

    /** What a thread or a task has in each library. No field names a library's type, since it may be absent. */
    public static final class State {
        private final @Nullable Object micrometer;
        private final @Nullable Object mdc;
        private final @Nullable Object openTelemetry;

        private State(@Nullable Object micrometer, @Nullable Object mdc, @Nullable Object openTelemetry) {
            this.micrometer = micrometer;
            this.mdc = mdc;
            this.openTelemetry = openTelemetry;
        }
    }

    /** For {@link java.util.ServiceLoader}. */
    public LibraryCarriers() {}

    @Override
    public State capture() {
        return new State(
                MICROMETER ? MicrometerCarrier.capture() : null,
                MDC ? MdcCarrier.capture() : null,
                OPEN_TELEMETRY ? OpenTelemetryCarrier.capture() : null);
    }

    @Override
    public void clear() {
        install(new State(
                MICROMETER ? MicrometerCarrier.empty() : null,
                null,
                OPEN_TELEMETRY ? OpenTelemetryCarrier.empty() : null));
    }

    @Override
    public void install(State state) {
        try {
            if (state.micrometer != null) {
                MicrometerCarrier.install(state.micrometer);
            }
        } finally {
            // A user's accessor that throws must not leave one request's id on the next one's lines.
            if (MDC) {
                MdcCarrier.install(state.mdc);
            }
            if (state.openTelemetry != null) {
                OpenTelemetryCarrier.install(state.openTelemetry);
            }
        }
    }

    private static boolean isPresent(String className) {
        try {
            Class<?> found = Class.forName(className, false, LibraryCarriers.class.getClassLoader());
            // This module may be on the module path while the library is on the class path.
            LibraryCarriers.class.getModule().addReads(found.getModule());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
