/**
 * What {@code Asyncio}, {@code Loop} and the scopes do, written as async code over the engine. It is not exported.
 *
 * <p>{@code Park}, {@code Sleep}, {@code Finished} and {@code Operation} are the frames that the rest is built from.
 */
@NullMarked
package dev.fermata.internal.library;

import org.jspecify.annotations.NullMarked;
