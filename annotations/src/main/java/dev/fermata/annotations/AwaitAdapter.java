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
 * <p>The method may have a second parameter, as {@code Asyncio.await} can: a {@code Class<X>}, if it declares {@code throws
 * X}, or a {@code Duration}. With that, a call means {@code Asyncio.await(waitFor(from(x), timeout))}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface AwaitAdapter {
    /** The name of the static method of the same class that makes a {@code Coroutine} of the argument. */
    String via();
}
