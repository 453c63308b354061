package dev.fermata.processor.diagnostics;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.processor.diagnostics.Messages.assertJavacsOwn;

import com.google.testing.compile.Compiler;
import dev.fermata.processor.fixture.UserFile;
import dev.fermata.processor.harness.Sample;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated code adds no warning or note, and repeats none. */
final class LintTest {
    private static final String ALL = "-Xlint:all";

    private static final String DOUBTFUL = """
            class Old { @Deprecated static int get(int value) { return value; } @Deprecated static class Thing {} }
            /*class*/ class Demo {
              /*method*/ @Async static Coroutine<Integer> doubtful(Object given) {
                /*local*/ List<String> cast = (List<String>) await(result(given));
                /*local*/ List raw = await(result(cast));
                /*local*/ Old.Thing thing = await(result(null));
                /*local*/ int sum = Old.get(1) + Old.get(await(result(2)));
                /*local*/ Object first = List.of((List<String>) given, await(result(cast)));
                /*local*/ Coroutine<Integer> block = async(() -> Old.get(await(result(3))));
                await(block);
                return result(sum + cast.size() + Objects.hash(raw, thing, first));
              }
            }
            """;

    private static final String CLEAN = """
            enum Kind { ONE, TWO }
            static class Resource implements AutoCloseable { public void close() {} }
            static <T> List<T> pair(T first, T second) { return List.of(first, second); }
            @Async static <T extends Comparable<T>> Coroutine<List<T>> generic(List<? extends T> items, T[] array) {
              List<T> all = new ArrayList<>();
              for (T item : items) all.add(await(later(item)));
              for (var item : array) all.addAll(pair(item, await(later(item))));
              var mixed = pair(1, "one");
              var anonymous = new Object() { int count; };
              anonymous.count += await(later(mixed)).size();
              all.addAll(await(gather(later(array[0]), later(array[1]))));
              return result(all);
            }
            @Async static Coroutine<String> statements(Kind kind, Object value, byte small) {
              switch (kind) {
                case ONE: await(later(1)); break;
                case TWO: small += await(later((byte) 1)); break;
              }
              long wide = small + (long) await(later(1));
              String text = switch (await(later(kind))) { case ONE -> await(later("one")); case TWO -> "two"; };
              if (value instanceof String string && await(later(true))) text += string;
              try (Resource resource = new Resource()) {
                text += await(later(resource));
              } catch (IllegalStateException | IllegalArgumentException e) {
                await(later(e));
                throw e;
              } finally {
                await(later(wide));
              }
              do { if (await(later(false))) continue; } while (await(later(false)));
              assert await(later(true)) : await(later(text));
              Object[] parts = {text, (Runnable) () -> {}, await(later(1))};
              return wide > 0 ? later(text) : result(parts.length + await(async(() -> await(later("!")))));
            }
            """;

    private static UserFile suppressedOn(String place) {
        return UserFile.withClasses(DOUBTFUL.replace(
                "/*" + place + "*/", "@SuppressWarnings({\"unchecked\", \"deprecation\", \"rawtypes\"})"));
    }

    private static void assertReadableSourceIsClean(UserFile file) {
        UserFile readable =
                new UserFile(Sample.rewrite(UserFile.CLASS, file.text()).readable());
        assertWithMessage("messages for\n%s", readable.text())
                .that(Messages.of(Compiler.javac()
                        .withOptions("-proc:none", ALL, "-Werror")
                        .compile(readable.source())))
                .isEmpty();
    }

    @Test
    void eachOfTheUsersWarningsComesOnce() {
        assertThat(assertJavacsOwn(UserFile.withClasses(DOUBTFUL), ALL)).hasSize(7);
    }

    @Test
    void withoutLintTheNotesAreJavacsOwn() {
        assertThat(assertJavacsOwn(UserFile.withClasses(DOUBTFUL))).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "method", "class"})
    void suppressedWarningsStaySuppressed(String place) {
        assertThat(assertJavacsOwn(suppressedOn(place), ALL, "-Werror")).isEmpty();
        assertThat(assertJavacsOwn(suppressedOn(place))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "method", "class"})
    void suppressedWarningsStaySuppressedInTheReadableSource(String place) {
        assertReadableSourceIsClean(suppressedOn(place));
    }

    @Test
    void cleanCodeStaysClean() {
        assertThat(assertJavacsOwn(UserFile.withMembers(CLEAN), ALL, "-Werror")).isEmpty();
        assertThat(assertJavacsOwn(UserFile.withMembers(CLEAN))).isEmpty();
    }

    @Test
    void theReadableSourceOfCleanCodeIsClean() {
        assertReadableSourceIsClean(UserFile.withMembers(CLEAN));
    }

    @Test
    void flowWarningsElsewhereInTheClassComeOnce() {
        UserFile file = UserFile.withMembers("""
                @SuppressWarnings("unused") static int plain(int choice) {
                  switch (choice) { case 1: choice++; default: choice--; }
                  try { return (int) choice / 0; } finally { return 1; }
                }
                @Async static Coroutine<Void> fallsThrough(int choice) {
                  switch (choice) { case 1: await(later(1)); default: await(later(2)); }
                  return done();
                }
                """);
        assertThat(assertJavacsOwn(file, ALL)).hasSize(5);
    }
}
