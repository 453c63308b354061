/** Async code with Guava. Start at {@link dev.fermata.guava.GuavaAsync}. */
@NullMarked
package dev.fermata.guava;

import org.jspecify.annotations.NullMarked;
