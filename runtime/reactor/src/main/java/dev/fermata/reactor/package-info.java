/** Fermata for Reactor and Spring WebFlux. */
@NullMarked
package dev.fermata.reactor;

import org.jspecify.annotations.NullMarked;
