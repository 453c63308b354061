package dev.fermata.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.harness.Program;
import dev.fermata.processor.harness.Sample;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * The runtime is told which stages give a {@code try} its resource.
 *
 * @see "Semantics: A stage's late value can be released"
 */
final class StageResourcesTest {
    /** Every stage that is named {@code owned} must be awaited as a resource, and no other. */
    private static void assertOnlyOwnedAreResources(String statements) {
        Sample.Rewritten rewritten = Sample.rewrite("Opens", """
                import static dev.fermata.Asyncio.*;
                import dev.fermata.*;
                import java.io.*;
                import java.util.concurrent.*;

                class Opens {
                  static final CompletableFuture<Closeable> owned = CompletableFuture.completedFuture(() -> {});
                  static final CompletableFuture<Closeable> other = owned;
                  static int n;

                  @dev.fermata.annotations.Async static Coroutine<Void> probe() throws Exception {
                    %s
                    return done();
                  }
                  static void go() throws Exception { for (n = 0; n < 3; n++) run(probe()); }
                }
                """.formatted(statements));

        String code = rewritten.readable();
        assertThat(count(code, "\\.resource\\(\\w+\\.stage\\(owned\\)")).isEqualTo(count(statements, "owned"));
        assertThat(count(code, "(?<!resource\\(machine)\\.stage\\(other\\)")).isEqualTo(count(statements, "other"));
        new Program(rewritten.compilation()).call("Opens", "go");
    }

    private static long count(String text, String regex) {
        return Pattern.compile(regex).matcher(text).results().count();
    }

    @Test
    void everyAwaitWhoseValueIsTheResource() {
        assertOnlyOwnedAreResources("""
                try (var a = await(owned); Closeable b = ((await(owned))); var c = await(owned, IOException.class)) {}
                try (var a = (AutoCloseable) (Object) await(owned); var b = (Closeable & AutoCloseable) await(owned)) {}
                try (var a = n == 0 ? await(owned) : n == 1 ? null : (Closeable) await(owned)) {}
                try (var a = switch (n) {
                  case 0 -> await(owned);
                  case 1 -> { await(other); yield await(owned); }
                  default -> switch (n) { case 2: yield (await(owned)); default: yield null; };
                }) {}
                await(async(() -> { try (var a = await(owned)) {} }));
                """);
    }

    @Test
    void noOtherAwait() {
        assertOnlyOwnedAreResources("""
                var before = await(other);
                try (before; var a = java.util.Objects.requireNonNull(await(other))) { await(other); }
                try (var a = await(other) == null ? null : await(owned)) {}
                try (var a = await(async(() -> await(other)))) {}
                try (var a = switch (await(other).hashCode()) {
                  default -> { var kept = switch (n) { default -> { yield await(other); } }; yield kept; }
                }) {}
                """);
    }
}
