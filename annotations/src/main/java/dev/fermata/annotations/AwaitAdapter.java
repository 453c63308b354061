package dev.fermata.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a type awaitable. It marks a static method, by convention called {@code await}, whose calls the processor
 * replaces, so that {@code await(x)} means {@code Asyncio.await(from(x))}.
 *
 * <pre>{@code
 * @AwaitAdapter(via = "from")
 * public static <T> T await(ListenableFuture<T> future) {
 *     throw Adapters.notRewritten();
 * }
 *
 * public static <T> Coroutine<T> from(ListenableFuture<T> future) { ... }
 * }</pre>
 *
 * <p>The method may have a second parameter of type {@code Class<X>} and declare {@code throws X}, as {@code
 * Asyncio.await} can.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface AwaitAdapter {
    /** The name of the static method of the same class that makes a {@code Coroutine} of the argument. */
    String via();
}
