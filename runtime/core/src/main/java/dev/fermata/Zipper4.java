package dev.fermata;

import org.jspecify.annotations.Nullable;

/** Joins the four values of a {@code zip}. */
@FunctionalInterface
public interface Zipper4<
        A extends @Nullable Object,
        B extends @Nullable Object,
        C extends @Nullable Object,
        D extends @Nullable Object,
        R extends @Nullable Object> {
    /** Returns the value of the {@code zip}. */
    R apply(A a, B b, C c, D d);
}
