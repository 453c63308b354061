package dev.fermata.internal;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;

/**
 * An iterator that a generator has returned, for its {@link Generator} to take.
 *
 * @param replaces whether the generator has ended with that, rather than waiting for the iterator's end
 */
record Handover(AsyncIterator<?> items, boolean replaces) {
    Handover {
        requireNonNull(items, "A generator returned null");
    }
}
