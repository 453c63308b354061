package dev.fermata.internal.machine;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;

/**
 * An iterator that a generator has returned, for its {@link Generator} to take.
 *
 * @param replaces whether the generator has ended with that, rather than waiting for the iterator's end
 */
record ReturnedIterator(AsyncIterator<?> items, boolean replaces) {
    ReturnedIterator {
        requireNonNull(items, "A generator returned null");
    }
}
