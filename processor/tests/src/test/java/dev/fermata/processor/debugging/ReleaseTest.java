package dev.fermata.processor.debugging;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.fixture.UserFile;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A coroutine keeps only what it needs"
 */
final class ReleaseTest {
    /** Gives what was reachable during each {@code await(census())}, and then with the finished coroutine in hand. */
    private static List<?> censusesOf(String statements) {
        return (List<?>) UserFile.withMembers("""
                static final Map<String, WeakReference<Object>> TRACKED = new TreeMap<>();
                static final List<String> CENSUSES = new ArrayList<>();
                static <T> T track(String name, T value) { TRACKED.put(name, new WeakReference<>(value)); return value; }
                static Object make(String name) { return track(name, new Object()); }
                static void count() {
                  System.gc();
                  CENSUSES.add(String.join(" ", TRACKED.keySet().stream().filter(k -> TRACKED.get(k).get() != null).toList()));
                }
                static Coroutine<Void> census() { return async(() -> { await(sleep(0)); count(); }); }
                @Async Coroutine<Object> subject(Object parameter) {
                  %s
                  return result(make("result"));
                }
                static Object probe() {
                  Coroutine<Object> subject = track("this", new Demo()).subject(make("parameter"));
                  run(async(() -> { await(subject); }));
                  count();
                  Reference.reachabilityFence(subject);
                  return CENSUSES;
                }
                """.formatted(statements)).probe();
    }

    @Test
    void aLocalIsHeldOnlyWhileItCanBeReadAgain() {
        assertThat(censusesOf("""
                        Object early = make("early"), late = make("late"), replaced = make("replaced");
                        await(census());
                        Objects.hash(early, replaced);
                        await(census());
                        replaced = late;
                        Objects.hash(replaced);
                        await(census());
                        """))
                .containsExactly("early late parameter replaced this", "late parameter this", "parameter this", "")
                .inOrder();
    }

    @Test
    void temporariesAndAwaitedValuesAreReleased() {
        assertThat(censusesOf("""
                        Objects.hash(make("operand"), await(later(make("awaited"))), await(census()));
                        for (Object item : List.of(make("item"))) await(later(item));
                        try { throw track("caught", new RuntimeException()); }
                        catch (RuntimeException e) { await(later(e)); }
                        await(census());
                        """))
                .containsExactly("awaited operand parameter this", "parameter this", "")
                .inOrder();
    }

    @Test
    void aMethodWith250LocalsReleasesThemToo() {
        StringBuilder statements = new StringBuilder();
        for (int i = 0; i < 250; i++) {
            statements.append("Object v%d = await(later(make(\"v%d\")));\n".formatted(i, i));
        }
        for (int i = 0; i < 250; i++) {
            statements.append(i == 248 ? "await(census());" : "").append("v%d.hashCode();\n".formatted(i));
        }
        assertThat(censusesOf(statements + "await(census());"))
                .containsExactly("parameter this v248 v249", "parameter this", "")
                .inOrder();
    }

    @Test
    void aFinishedCoroutineHoldsNeitherThisNorParametersNorItsResult() {
        assertThat(censusesOf("await(census()); Objects.hash(this, parameter);"))
                .containsExactly("parameter this", "")
                .inOrder();
    }

    @Test
    void aParameterThatIsAssignedIsHeldAsALocalIs() {
        assertThat(censusesOf(
                        "parameter = make(\"second\"); await(census()); Objects.hash(parameter); await(census());"))
                .containsExactly("second this", "this", "")
                .inOrder();
        assertThat(censusesOf("parameter = null; await(census());"))
                .containsExactly("this", "")
                .inOrder();
    }

    @Test
    void norDoesOneThatNeverSuspended() {
        assertThat(censusesOf("Objects.hash(this, parameter);")).containsExactly("");
    }
}
