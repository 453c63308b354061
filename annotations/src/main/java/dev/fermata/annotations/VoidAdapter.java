package dev.fermata.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an annotation that turns the body of a void method into async code, for frameworks that call void methods. The
 * rewritten method passes its body to a static method, which decides where that runs and whether to wait for it.
 *
 * <pre>{@code
 * @VoidAdapter(in = Jobs.class, via = "start")
 * public @interface AsyncJob {}
 * }</pre>
 *
 * <p>An annotation that is itself annotated with such a one works too.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.ANNOTATION_TYPE)
public @interface VoidAdapter {
    /** The public class that has the method. */
    Class<?> in();

    /** The name of a public static void method that takes a {@code Coroutine<Void>}, and has no {@code throws} clause. */
    String via();
}
