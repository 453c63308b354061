package dev.fermata.processor.adapters;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;

import dev.fermata.processor.fixture.UserFile;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A return awaits what it is given"
 */
final class FinishedValuesTest {
    private static final String ADAPTER = """
            static final List<String> log = new ArrayList<>();
            public record Later<T>(Coroutine<T> work) {}
            public static class Make {
              public static <T> Later<T> now(T value) { log.add("now"); return new Later<>(result(value)); }
              public static <T> Later<T> now(Supplier<T> value) { log.add("supplier"); return now(value.get()); }
              public static <T> Later<T> both(T first, T second) { return null; }
              public static <T> Later<List<T>> listed(T value) { return null; }
              public static <T> Box<T> other(T value) { return null; }
              public static Make maker() { log.add("maker"); return new Make(); }
              public <T> Later<T> none() { log.add("none"); return new Later<>(result(null)); }
            }
            public static <T> Coroutine<T> open(Later<T> later) { return later.work(); }
            @ReturnAdapter(via = "open", finished = {%s})
            public static <T> Later<T> wrap(Coroutine<T> body) { return new Later<>(body); }
            """;

    @Test
    void onlyTheDeclaredCallIsLeftOut() {
        String declared = """
                @FinishedValue(in = Make.class, call = "now(x)"), @FinishedValue(in = Make.class, call = "maker().none()")""";
        UserFile file = UserFile.withMembers(ADAPTER.formatted(declared) + """
                        static Make noisy() { log.add("qualifier"); return null; }
                        @Async static Later<String> pick(int kind) {
                          Make held = new Make();
                          if (kind == 0) return held.none();
                          if (kind == 1) return Make.now(() -> "supplied");
                          synchronized (log) {
                            return kind == 2 ? noisy().now("value") : noisy().maker().none();
                          }
                        }
                        static Object probe() {
                          for (int kind = 0; kind < 4; kind++) log.add("=" + run(pick(kind).work()));
                          return log;
                        }
                        """).withAdapters();
        assertThat(file.probe())
                .isEqualTo(List.of(
                        "none",
                        "=null",
                        "supplier",
                        "now",
                        "=supplied",
                        "qualifier",
                        "=value",
                        "qualifier",
                        "maker",
                        "=null"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"missing(x)", "now", "now(T)", "both(xx)", "listed(x)", "other(x)", "none()", "maker()", ""})
    void aDeclarationThatFitsNoMethodIsRefused(String call) {
        String declared = "@FinishedValue(in = Make.class, call = \"" + call + "\")";
        assertThat(UserFile.withMembers(ADAPTER.formatted(declared))
                        .withAdapters()
                        .compile())
                .hadErrorContaining("No method fits the @FinishedValue " + call);
    }
}
