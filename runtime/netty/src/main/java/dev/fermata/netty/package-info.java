/** Async code with Netty. Start at {@link dev.fermata.netty.NettyAsync}. */
@NullMarked
package dev.fermata.netty;

import org.jspecify.annotations.NullMarked;
