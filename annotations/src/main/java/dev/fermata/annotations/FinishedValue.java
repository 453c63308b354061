package dev.fermata.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names a factory that only wraps a value, for {@link ReturnAdapter#finished}. An {@link Async} method that returns a call of
 * it ends with the value at once, and the factory isn't called.
 *
 * <pre>{@code
 * @FinishedValue(in = Mono.class, call = "just(x)", rejectsNull = true)
 * @FinishedValue(in = Uni.class, call = "createFrom().nullItem()")
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({})
public @interface FinishedValue {
    /** The class whose static method starts the call. */
    Class<?> in();

    /**
     * The call, without its class. It ends in {@code (x)} for the overload that takes the value itself, or in {@code ()} for
     * one that stands for null or an empty stream. Any calls before that one have no arguments.
     */
    String call();

    /** Whether the factory throws {@code NullPointerException} for null. The {@code return} then does too. */
    boolean rejectsNull() default false;
}
