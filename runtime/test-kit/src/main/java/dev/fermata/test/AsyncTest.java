package dev.fermata.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;

/**
 * In place of JUnit's {@code @Test}, on a void method whose body is then async code.
 *
 * <pre>{@code
 * @AsyncTest
 * void givesUpAfterAMinute(Loop loop) {
 *     await(assertThrows(TimeoutError.class, client.fetch()));
 *     assertEquals(Duration.ofMinutes(1), loop.time());
 * }
 * }</pre>
 *
 * <p>Each test has a new loop, which it can take as a parameter. It fails if it throws, if a failure goes to the default
 * exception handler, if all its tasks are stuck, or if it passes the limit of steps.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Test
@AsyncBody
public @interface AsyncTest {
    /** Whether the loop keeps real time, as sockets and other threads need. By default, time is virtual. */
    boolean realTime() default false;

    /** How many steps the test may take. A step is one turn of a task, from one suspension to the next. */
    long stepLimit() default 1_000_000;
}
