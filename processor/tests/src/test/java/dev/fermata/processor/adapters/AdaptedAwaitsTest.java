package dev.fermata.processor.adapters;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.processor.fixture.Job;
import dev.fermata.processor.fixture.Jobs;
import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;

/**
 * An adapter's await means what a blocking call would.
 *
 * @see "Semantics: An await reads as a blocking call"
 * @see "Semantics: A wrong build fails with advice"
 * @see "Semantics: Any type can have an adapter"
 */
final class AdaptedAwaitsTest {
    private static final String BOXED = """
            static <T> Box<T> boxed(String label, T value) { say("made " + label); return () -> later(label, value); }
            """;

    @Test
    void awaitsKeepTheirOrderAmongOtherOperands() {
        assertSameAsBlocking(BOXED, """
                int[] cells = {1, 2};
                cells[await(boxed("index", 1))] += now("plain", 2) * await(boxed("a", 3)) + await(later("b", 4));
                say(cells[1]);
                for (int i = 0; await(boxed("test", i < 2)) && await(later(true)); i++) say(i);
                say(await(await(boxed("outer", boxed("inner", "value")))));
                say(await(async(() -> await(boxed("in a block", 5)) + 1)));
                await(boxed("for its effect", null));
                try (var reader = await(boxed("resource", new StringReader("r")))) { say(reader.read()); }
                """);
    }

    @Test
    void theOperandKeepsItsTargetType() {
        assertSameAsBlocking(BOXED + """
                static String kind(Object value) { return "object"; }
                static String kind(Number value) { return "number"; }
                static String kind(Integer value) { return "integer"; }
                @SafeVarargs static <T> Box<String> arrayOf(T... all) { return Box.of(all.getClass().getName()); }
                """, """
                List<CharSequence> empty = await(Box.of(new ArrayList<>()));
                Supplier<String> function = await(Box.of(() -> "lambda"));
                String made = dev.fermata.processor.fixture.Boxes.await(() -> later("a lambda as the operand"));
                Box<? extends Number> wild = Box.of(1);
                Box<? super Integer> lower = Box.of(2);
                Box raw = Box.of("raw");
                var anonymous = await(Box.of(new Object() { int field = 7; }));
                say(empty + function.get() + made + await(raw) + anonymous.field);
                say(kind(await(wild)) + kind(await(lower)) + kind(await(Box.of(3))));
                say(kind(dev.fermata.processor.fixture.Boxes.<Number>await(Box.of(4))));
                say(await(empty.isEmpty() ? Box.of(1) : Box.of(2.5)));
                say(await(switch (empty.size()) { case 0 -> boxed("arm", await(later(1))); default -> Box.of(0); }));
                say(await(arrayOf("a", "b")));
                """);
    }

    @Test
    void aCheckedFailureCanBeCaught() {
        assertSameAsBlocking(BOXED, """
                try {
                  await(Box.failing(new IOException("lost")), IOException.class);
                } catch (IOException e) {
                  say(e.getMessage());
                }
                try {
                  say(await(boxed("first", 1), now("second", IOException.class)));
                } catch (IOException e) {
                  say("never");
                } finally {
                  await(boxed("cleanup", 0));
                }
                """);
    }

    @Test
    void severalAdaptersWorkBesideAsyncio() {
        assertThat(probe("""
                @Async static Coroutine<String> all() {
                  String Boxes = "variables hide ", Jobs = "the classes: ";
                  return result(Boxes + Jobs + await(Box.of("a")) + await(job(later("b"))) + await(later("c"))
                      + await(CompletableFuture.completedFuture("d")));
                }
                static Object probe() { return run(all()); }
                """)).isEqualTo("variables hide the classes: abcd");
    }

    @Test
    void anOverloadOfViaForASubtypeIsNotPicked() {
        assertThat(probe("""
                static class Base {}
                static class Special extends Base {}
                static class Own {
                  @AwaitAdapter(via = "from") private static String await(Base base) { throw new Error(); }
                  private static Coroutine<String> from(Base base) { return later("base"); }
                  private static Coroutine<Integer> from(Special special) { return later(0); }
                }
                @Async static Coroutine<String> both() { return result(Own.await(new Special()) + Own.await(null)); }
                static Object probe() { return run(both()); }
                """)).isEqualTo("basebase");
    }

    @Test
    void anAwaitThatWasNotRewrittenSaysSo() {
        IllegalStateException thrown = assertThrows(IllegalStateException.class, () -> Jobs.await(new Job<>(null)));

        assertThat(thrown).hasMessageThat().contains("did not rewrite");
    }

    @Test
    void aTimeoutIsEvaluatedAfterTheOperand() {
        assertSameAsBlocking(BOXED + """
                static final java.time.Duration LONG = java.time.Duration.ofDays(1);
                static String kind(Object value) { return "object"; }
                static String kind(Integer value) { return "integer"; }
                """, """
                say(await(boxed("field", 1), LONG) + await(boxed("call", 2), java.time.Duration.ofDays(1)));
                say(kind(await(boxed("effect", 3), now("timeout", LONG))));
                say(await(await(later("operand", boxed("both", 4))), await(boxed("timeout", LONG), LONG)));
                List<CharSequence> empty = await(Box.of(new ArrayList<>()), LONG);
                var anonymous = await(Box.of(new Object() { int field = 7; }), LONG);
                say(empty + " " + anonymous.field + await(later("coroutine", 5), LONG));
                try {
                  await((Box<String>) null, now("before the null is seen", LONG));
                } catch (NullPointerException e) {
                  say("null");
                }
                """);
    }

    private static Object probe(String members) {
        return UserFile.withMembers(members).withAdapters().probe();
    }
}
