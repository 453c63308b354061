/** Attaches to the test JVM, and rewrites its classes so that they ask a loop in virtual time first. */
@NullMarked
package dev.fermata.internal.agent;

import org.jspecify.annotations.NullMarked;
