/** Coroutines, tasks and the event loop. {@link dev.fermata.Asyncio} holds the operations on them. */
@NullMarked
package dev.fermata;

import org.jspecify.annotations.NullMarked;
