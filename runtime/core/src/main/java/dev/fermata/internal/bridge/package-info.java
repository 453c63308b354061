/** Waits for what lies outside a loop: callbacks, stages, threads, other loops and the bodies of adapted methods. */
@NullMarked
package dev.fermata.internal.bridge;

import org.jspecify.annotations.NullMarked;
