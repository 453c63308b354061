/** Async code with RxJava. Start at {@link dev.fermata.rxjava.RxAsync}. */
@NullMarked
package dev.fermata.rxjava;

import org.jspecify.annotations.NullMarked;
