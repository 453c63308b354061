package dev.fermata.processor.ir;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@code break} or {@code continue} leaves: a loop, a switch or a labelled statement. */
public final class Target {
    private final @Nullable Supplier<String> naming;
    private @Nullable String label;

    private Target(@Nullable Supplier<String> naming) {
        this.naming = naming;
    }

    public static Target unlabelled() {
        return new Target(null);
    }

    public static Target user(String label) {
        return new Target(() -> label);
    }

    public static Target generated(Names names, String hint) {
        return new Target(() -> names.fresh(hint));
    }

    public boolean isLabelled() {
        return naming != null;
    }

    /** The label, or nothing for a loop or switch. */
    public String label() {
        if (label == null) {
            label = naming == null ? "" : naming.get();
        }
        return label;
    }
}
