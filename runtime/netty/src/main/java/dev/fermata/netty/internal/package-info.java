/** Tells the runtime which threads are Netty's event loops. */
@NullMarked
package dev.fermata.netty.internal;

import org.jspecify.annotations.NullMarked;
