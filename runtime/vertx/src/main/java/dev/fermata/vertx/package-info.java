/** Async code on Vert.x. Start at {@link dev.fermata.vertx.VertxAsync}. */
@NullMarked
package dev.fermata.vertx;

import org.jspecify.annotations.NullMarked;
