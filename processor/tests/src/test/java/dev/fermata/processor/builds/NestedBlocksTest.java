package dev.fermata.processor.builds;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class NestedBlocksTest {
    /** If each level doubled the work, this would take hours and the test would time out. */
    private static final int DEPTH = 22;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "await(async(() -> %s + 1))",
                "await(async(() -> { int one = await(later(1)); return one + %s; }))",
                "await(Objects.requireNonNull(async(() -> %s + 1)))"
            })
    void deeplyNestedBlocksCompile(String level) {
        String code = "await(later(0))";
        for (int i = 0; i < DEPTH; i++) {
            code = level.formatted(code).replace("one", "n" + i);
        }
        UserFile file = UserFile.withMembers("""
                @Async static Coroutine<Integer> nested() { return result(%s); }
                static Object probe() { return run(nested()); }
                """.formatted(code));

        assertThat(file.probe()).isEqualTo(DEPTH);
    }

    @Test
    void aBlockStillPicksItsOverloadAndItsType() {
        UserFile file = UserFile.withMembers("""
                static String kind(Coroutine<? extends Number> work, int n) { return "number " + run(work); }
                static String kind(Coroutine<? extends CharSequence> work, long n) { return "text " + run(work); }
                static Object probe() {
                  return kind(async(() -> await(later(1))), 0) + ", " + kind(async(() -> await(later("a"))), 0);
                }
                """);

        assertThat(file.probe()).isEqualTo("number 1, text a");
    }
}
