/** What gives a scheduler its turns: a thread of its own, or somebody else's executor. */
@NullMarked
package dev.fermata.internal.driver;

import org.jspecify.annotations.NullMarked;
