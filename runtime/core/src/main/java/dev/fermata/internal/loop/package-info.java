/** What is behind a {@code Loop}, which loop a task from outside runs on, and the bodies that work for one await. */
@NullMarked
package dev.fermata.internal.loop;

import org.jspecify.annotations.NullMarked;
