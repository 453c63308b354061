/** Servers, TLS and UDP over the {@link dev.fermata.internal.net.Network} seam, and the system's sockets behind it. Not API. */
@NullMarked
package dev.fermata.internal.net;

import org.jspecify.annotations.NullMarked;
