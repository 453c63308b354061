/** What goes with a task wherever it runs: its {@code TaskLocal}s and the thread-locals that are carried. */
@NullMarked
package dev.fermata.internal.context;

import org.jspecify.annotations.NullMarked;
