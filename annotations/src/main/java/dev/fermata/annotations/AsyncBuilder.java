package dev.fermata.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes the lambda that is passed to a static method async code, which returns a plain value. The processor replaces each
 * call with what an {@link Async} method of the same return type would make of that code.
 *
 * <pre>{@code
 * @AsyncBuilder
 * public static <T> Mono<T> asyncMono(Callable<T> lambda) {
 *     throw Adapters.notRewritten();
 * }
 * }</pre>
 *
 * <p>Its one parameter is a {@code Callable<T>} or, for no value, a {@code Block}. It returns one of the JDK's futures, or
 * a type with one value that has a {@link ReturnAdapter}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface AsyncBuilder {}
