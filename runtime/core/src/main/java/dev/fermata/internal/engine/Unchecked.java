package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Casts that the runtime knows to be right and javac can't check. */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
public final class Unchecked {
    private Unchecked() {}

    public static <T extends @Nullable Object> T cast(@Nullable Object value) {
        return (T) value;
    }

    /** Throws the failure as itself, checked or not. The return type lets callers write {@code throw}. */
    public static <X extends Throwable> AssertionError rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
