/** Reactive streams in both directions: a publisher of an async iterator, and an async iterator of a publisher. */
@NullMarked
package dev.fermata.internal.flow;

import org.jspecify.annotations.NullMarked;
