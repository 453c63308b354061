/** A network in memory, whose every choice comes from a run's seed. Not API. */
@NullMarked
package dev.fermata.internal.simulation.net;

import org.jspecify.annotations.NullMarked;
