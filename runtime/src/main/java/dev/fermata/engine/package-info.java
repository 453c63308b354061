/**
 * The machinery under the API. It is not exported and depends on no other package of the runtime.
 *
 * <p>A {@link dev.fermata.engine.Scheduler} runs {@link dev.fermata.engine.Fiber}s, each a chain of {@link
 * dev.fermata.engine.Frame}s that parks on a timer or a {@link dev.fermata.engine.Waiter}. API classes extend {@code
 * Frame}, {@code Fiber} and {@code Deferred}, so those and their superclasses have no public members.
 */
@NullMarked
package dev.fermata.engine;

import org.jspecify.annotations.NullMarked;
