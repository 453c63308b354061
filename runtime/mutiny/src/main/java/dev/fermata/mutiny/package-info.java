/** Async code with Mutiny. Start at {@link dev.fermata.mutiny.MutinyAsync}. */
@NullMarked
package dev.fermata.mutiny;

import org.jspecify.annotations.NullMarked;
