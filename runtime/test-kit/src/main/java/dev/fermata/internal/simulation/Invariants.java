package dev.fermata.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a scenario has said must always hold. */
final class Invariants {
    private record Invariant(String name, BooleanSupplier holds) {}

    private final List<Invariant> all = new ArrayList<>(0);
    private final Story story;

    Invariants(Story story) {
        this.story = story;
    }

    void add(String name, BooleanSupplier holds) {
        all.add(new Invariant(name, holds));
    }

    void clear() {
        all.clear();
    }

    /** The failure of the first that is broken, if any. */
    @Nullable
    Throwable check() {
        for (Invariant invariant : all) {
            try {
                if (!invariant.holds.getAsBoolean()) {
                    throw new AssertionError("The invariant \"" + invariant.name + "\" doesn't hold");
                }
            } catch (RuntimeException | AssertionError broken) {
                story.ending(() -> "the invariant \"" + invariant.name + "\" is broken");
                return broken;
            }
        }
        return null;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }
}
