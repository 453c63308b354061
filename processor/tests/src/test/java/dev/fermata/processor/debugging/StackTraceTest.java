package dev.fermata.processor.debugging;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.fixture.UserFile;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A stack trace shows the awaiting callers"
 */
final class StackTraceTest {
    @Test
    void aConditionBehindAGuardFailsOnItsOwnLine() {
        UserFile file = UserFile.withMembers("""
                @Async static Coroutine<Void> settle() {
                    boolean[] none = {};
                    await(sleep(0));
                    if (none[0]) { // condition
                        await(sleep(0));
                    }
                    return done();
                }
                static Object probe() {
                    try {
                        return run(settle());
                    } catch (RuntimeException e) {
                        return e.getStackTrace()[0].getMethodName() + ":" + e.getStackTrace()[0].getLineNumber();
                    }
                }
                """);
        assertThat(file.probe()).isEqualTo("settle:" + file.line("condition"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"done()", "sleep(0)"})
    void showsTheLineOfTheThrowAndOfEachAwaitingCaller(String pause) {
        UserFile file = UserFile.withMembers("""
                @Async static Coroutine<Integer> thrower(int zero) {
                  return result(Objects.hash(await(%s))
                      + Math.floorDiv(1, zero)); // throw
                }
                @Async static Coroutine<Integer> spread() {
                  return result(Math.max(
                      await(result(1)),
                      await(thrower(0)))); // argument
                }
                @Async static Coroutine<Integer> handsOn() {
                  try {
                    return spread(); // return
                  } finally {
                    await(done());
                  }
                }
                static Coroutine<Integer> blocks() {
                  return async(() -> {
                    return await(async(() -> // outer block
                        await(handsOn()))); // inner block
                  });
                }
                static Object probe() {
                  try {
                    return run(blocks()); // run
                  } catch (ArithmeticException e) {
                    return e;
                  }
                }
                """.formatted(pause));

        Throwable thrown = (Throwable) file.probe();

        assertThat(Arrays.stream(thrown.getStackTrace())
                        .filter(frame -> UserFile.NAME.equals(frame.getFileName()))
                        .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber()))
                .containsExactly(
                        "thrower:" + file.line("throw"),
                        "spread:" + file.line("argument"),
                        "handsOn:" + file.line("return"),
                        "blocks:" + file.line("inner block"),
                        "blocks:" + file.line("outer block"),
                        "probe:" + file.line("run"))
                .inOrder();
    }
}
