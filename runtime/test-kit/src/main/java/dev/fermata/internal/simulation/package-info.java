/** Seeded runs, and the search for a simple one that fails. Not API. */
@NullMarked
package dev.fermata.internal.simulation;

import org.jspecify.annotations.NullMarked;
