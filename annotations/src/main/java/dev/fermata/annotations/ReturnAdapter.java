package dev.fermata.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets {@link Async} methods return a type. It marks a public static method that makes a value of that type from an async
 * body, and the rewritten methods call it. Its class needs only to be on the class path or the module path.
 *
 * <pre>{@code
 * @ReturnAdapter(via = "from")
 * public static <T> Mono<T> mono(Callable<Coroutine<T>> body) { ... }
 * }</pre>
 *
 * <p>Its one parameter is a {@code Coroutine<T>} for a type with one value, or an {@code AsyncIterator<T>} for a stream,
 * whose body then emits. A type that runs the body afresh for each subscriber takes a {@code Callable} of either.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface ReturnAdapter {
    /**
     * The name of the static method of the same class that turns the operand of a {@code return} statement into a {@code
     * Coroutine} to await or, for a stream, an {@code AsyncIterator} to go on with.
     */
    String via();

    /**
     * The factories of the type that only wrap a value. Returning a call of one is no await, so it costs nothing and is
     * allowed under {@code synchronized}.
     */
    FinishedValue[] finished() default {};
}
