/**
 * The machinery under the library. It depends on no other package of the runtime.
 *
 * <p>A {@code Scheduler} runs {@code Fiber}s, each a chain of {@code Frame}s that parks on a timer or a {@code Waiter}.
 * API classes extend {@code Frame}, {@code Fiber} and {@code PromiseBase}, so those and their superclasses have no public
 * members. {@code Clock}, {@code Stepper}, {@code Poller} and {@code Environment} are where a simulation takes over.
 */
@NullMarked
package dev.fermata.internal.engine;

import org.jspecify.annotations.NullMarked;
