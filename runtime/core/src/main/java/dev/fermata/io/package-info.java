/** Streams of bytes in async code: pipes, devices, the standard streams and child processes. */
@NullMarked
package dev.fermata.io;

import org.jspecify.annotations.NullMarked;
