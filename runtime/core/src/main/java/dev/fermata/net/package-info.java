/** TCP, TLS, Unix domain sockets and UDP on the loop's own selector. */
@NullMarked
package dev.fermata.net;

import org.jspecify.annotations.NullMarked;
