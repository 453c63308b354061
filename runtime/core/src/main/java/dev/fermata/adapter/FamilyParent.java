package dev.fermata.adapter;

import dev.fermata.TaskLocal;
import dev.fermata.internal.loop.BodyFamily;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Parent}. Those of the same await are equal. */
record FamilyParent(BodyFamily family) implements Parent {
    @Override
    public <T> @Nullable T get(TaskLocal<T> local) {
        return family.get(local);
    }

    @Override
    public Runnable hold() {
        return family.hold(false);
    }

    @Override
    public Runnable holdFirmly() {
        return family.hold(true);
    }
}
