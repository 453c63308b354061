package dev.fermata.context;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.jspecify.annotations.Nullable;

/** The scope of Micrometer's current observation. All registries share one thread-local for it. */
final class ObservationCarrier implements Library {
    private final ObservationRegistry anyRegistry = ObservationRegistry.create();

    @Override
    public @Nullable Object capture() {
        return anyRegistry.getCurrentObservationScope();
    }

    @Override
    public void install(@Nullable Object scope) {
        anyRegistry.setCurrentObservationScope((Observation.Scope) scope);
    }
}
