/** Reads and writes over any source and sink, and the sources and sinks of blocking streams. Not API. */
@NullMarked
package dev.fermata.internal.io;

import org.jspecify.annotations.NullMarked;
