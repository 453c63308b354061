/** What a loop in virtual time does in place of the JVM's clocks, random numbers and executors. */
@NullMarked
package dev.fermata.internal.takeover;

import org.jspecify.annotations.NullMarked;
