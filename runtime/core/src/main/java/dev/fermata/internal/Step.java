package dev.fermata.internal;

import org.jspecify.annotations.Nullable;

/**
 * The logic of an async body, as generated.
 *
 * @param <M> the class that holds the body's saved variables
 * @param <T> the type of the body's value
 */
@FunctionalInterface
public interface Step<M, T extends @Nullable Object> {
    /** Runs the body from where the machine stands until it ends or suspends. */
    T run(M machine) throws Throwable;
}
