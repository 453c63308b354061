package dev.fermata.test;

import dev.fermata.annotations.VoidAdapter;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Makes the body of a void method async code, beside another of JUnit's annotations. With {@code @ParameterizedTest} or
 * {@code @RepeatedTest}, each invocation is as an {@link AsyncTest}.
 *
 * <p>With {@code @BeforeEach} or {@code @AfterEach}, it runs on the loop of an async test, whose tasks stand still between
 * the methods and are cancelled after the last. Anywhere else it gets a loop of its own, in virtual time.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@ExtendWith(LoopExtension.class)
@VoidAdapter(in = AsyncTests.class, via = "runBody")
public @interface AsyncBody {
    /** On a test, as {@link AsyncTest#realTime}. */
    boolean realTime() default false;

    /** On a test, as {@link AsyncTest#stepLimit}. */
    long stepLimit() default 1_000_000;
}
