package dev.fermata.internal.machine;

import org.jspecify.annotations.Nullable;

/**
 * The step of an async body that has no method of its own for that, such as a block.
 *
 * @param <M> the class that holds the body's saved variables
 * @param <T> the type of the body's value
 */
@FunctionalInterface
public interface Step<M, T extends @Nullable Object> {
    /** Runs the body from where the machine stands until it ends or suspends. */
    T run(M machine) throws Throwable;
}
