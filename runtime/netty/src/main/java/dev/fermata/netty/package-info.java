/** Tells the runtime which threads are Netty's event loops. */
@NullMarked
package dev.fermata.netty;

import org.jspecify.annotations.NullMarked;
