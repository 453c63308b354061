package dev.fermata.processor.adapters;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compiler;
import dev.fermata.processor.fixture.UserFile;
import dev.fermata.processor.harness.Program;
import dev.fermata.processor.harness.Sample;
import org.junit.jupiter.api.Test;

/**
 * Methods that return an adapted type.
 *
 * @see "Semantics: A return awaits what it is given"
 * @see "Semantics: Any type can have an adapter"
 * @see "Semantics: A returned publisher is cold"
 */
final class AdaptedReturnsTest {
    @Test
    void eachRunOfAColdBodyHasTheOriginalArguments() {
        assertSays("[called, ran, 3a!, ran, 3a!, ran, ran, [3a!, 3a!]]", """
                @Async static Box<String> bump(int n, String text, long... rest) {
                  say("ran");
                  n += rest.length;
                  await(sleep(0));
                  rest = null;
                  text += "!";
                  return Box.of(n + text);
                }
                """, """
                Box<String> box = bump(1, "a", 5, 6);
                say("called");
                say(await(box));
                say(await(box));
                say(await(gather(from(box), from(box))));
                """);
    }

    @Test
    void aBodyWithNoAwaitIsColdToo() {
        assertSays("[called, ran, thrown]", """
                @Async static Box<String> fails() throws java.io.IOException {
                  say("ran");
                  throw new java.io.IOException("thrown");
                }
                """, """
                Box<String> box = fails();
                say("called");
                try { await(box, java.io.IOException.class); } catch (java.io.IOException e) { say(e.getMessage()); }
                """);
    }

    @Test
    void anAdapterOfACoroutineRunsItOnce() {
        assertSays("[ran, 1, 1]", """
                @Async static Job<Integer> once() { say("ran"); return job(later(1)); }
                """, """
                Job<Integer> job = once();
                say(await(job));
                say(await(job));
                """);
    }

    @Test
    void aReturnAwaitsItsOperandInPlace() {
        assertSays("[finally, caught, finally, null]", """
                @Async static Box<String> guarded(Box<String> inner) {
                  try {
                    return inner == null ? null : inner;
                  } catch (NullPointerException e) {
                    return Box.of("null");
                  } catch (IllegalStateException e) {
                    return Box.of("caught");
                  } finally {
                    say(await(later("finally")));
                  }
                }
                """, """
                say(await(guarded(Box.failing(new IllegalStateException()))));
                say(await(guarded(null)));
                """);
    }

    @Test
    void anyExpressionCanBeReturned() {
        assertSays(
                "[[], [lambda], [reference], [subtype], [yielded], [right], [anonymous], [nested]]",
                """
                record Sub(List<CharSequence> value) implements Box<List<CharSequence>> {
                  public Coroutine<List<CharSequence>> open() { return later(value); }
                }
                static Coroutine<List<CharSequence>> referred() { return later(List.of("reference")); }
                @Async static Box<List<CharSequence>> pick(int n) {
                  if (n == 0) return Box.of(new ArrayList<>());
                  if (n == 1) return () -> later(List.of("lambda"));
                  if (n == 2) return Demo::referred;
                  if (n == 3) return (new Sub(List.of("subtype")));
                  if (n == 6) return new Box<>() {
                    public Coroutine<List<CharSequence>> open() { return later(List.of("anonymous")); }
                  };
                  if (n == 7) return await(later(Box.of(List.of("nested"))));
                  return switch (n) {
                    case 4 -> { yield Box.of(List.of(await(later("yielded")))); }
                    default -> await(later(n < 0)) ? pick(0) : Box.of(List.of("right"));
                  };
                }
                """,
                "for (int n = 0; n < 8; n++) say(await(pick(n)));");
    }

    @Test
    void anyTypeArgumentCanBeDeclared() {
        assertSays("[1, 2, 3, 4, 5, 6, 7, null, 8]", """
                @Async static <T extends Comparable<T>> Box<T> max(T a, T b) { return Box.of(a.compareTo(b) > 0 ? a : b); }
                @Async static Box<? extends Number> upper(Box<Integer> box) { return box; }
                @Async static Box<? super Integer> lower() { return Box.of(3); }
                @Async static Box<?> any(Box<? extends Number> box) { return box; }
                @Async static Box raw() { return Box.of(5); }
                @Async static Box<Integer> unchecked(Box raw) { return raw; }
                @Async static Box<int[]> array() { return Box.of(new int[] {7}); }
                @Async static Box<Void> none() { return Box.of(null); }
                @Async static <B extends Box<Integer>> Box<Integer> bounded(B box) { return box; }
                """, """
                say(await(max(0, 1)));
                say(await(upper(Box.of(2))));
                say(await(lower()));
                say(await(any(Box.of(4))));
                say(await(raw()));
                say(await(unchecked(Box.of(6))));
                say(await(array())[0]);
                say(await(none()));
                say(await(bounded(Box.of(8))));
                """);
    }

    @Test
    void anyKindOfMethodCanBeAdapted() {
        assertSays("[default, default!, static, enum, local captured, argument]", """
                interface Named<T> {
                  T name();
                  @Async default Box<T> boxed() { return Box.of(await(later(name()))); }
                  @Async static Box<String> fixed() { return Box.of("static"); }
                }
                record Loud(String name) implements Named<String> {
                  @Async @Override public Box<String> boxed() { return Box.of(await(Named.super.boxed()) + "!"); }
                }
                enum Kind {
                  ONE { @Async Box<String> label() { return Box.of("enum"); } };
                  abstract Box<String> label();
                }
                record Holder(Supplier<Box<String>> maker) {
                  Holder(String text) {
                    this(new Supplier<>() { @Async public Box<String> get() { return Box.of(await(later(text))); } });
                  }
                }
                """, """
                Named<String> named = () -> "default";
                say(await(named.boxed()));
                say(await(new Loud("default").boxed()));
                say(await(Named.fixed()));
                say(await(Kind.ONE.label()));
                String captured = await(later("captured"));
                class Local {
                  @Async Box<String> get(String prefix) { prefix += await(later(" ")); return Box.of(prefix + captured); }
                }
                say(await(new Local().get("local")));
                say(await(new Holder("argument").maker().get()));
                """);
    }

    @Test
    void aStreamEmitsAndGoesOnWithWhatItReturns() {
        assertSays("[2, 1, 0, end, 2, 1, 0, end, 2, end]", """
                @Async static Feed<Long> down(int n) {
                  emit(n--);
                  return n < 0 ? new Feed<>(() -> end()) : down(n);
                }
                @Async static Feed<? extends Number> guarded(Feed<Long> rest) {
                  try { return rest; } finally { say(await(later("end"))); }
                }
                """, """
                Feed<? extends Number> feed = guarded(down(2));
                for (Number n : awaitEach(iterate(feed))) say(n);
                for (Number n : awaitEach(iterate(feed))) say(n);
                for (Number n : awaitEach(iterate(feed))) { say(n); break; }
                """);
    }

    @Test
    void aFlowPublisherNeedsNoOtherArtifact() {
        assertSays("[1, 0, 1, 0]", """
                @Async static Flow.Publisher<Integer> down(int n) {
                  emit(n--);
                  return n < 0 ? endFlow() : down(n);
                }
                """, """
                Flow.Publisher<Integer> items = down(1);
                for (int n : awaitEach(iterate(items))) say(n);
                for (int n : awaitEach(iterate(items))) say(n);
                """);
    }

    @Test
    void theValueMayBeFixedOrAnyTypeArgument() {
        assertSays("[signal, right]", """
                public record Signal(Coroutine<Void> work) {}
                public record Either<E, T>(Coroutine<T> work) {}
                public static class Own {
                  @ReturnAdapter(via = "from") public static Signal signal(Coroutine<Void> body) { return new Signal(body); }
                  @ReturnAdapter(via = "from") public static <E, T> Either<E, T> either(Coroutine<T> body) { return new Either<>(body); }
                  public static Coroutine<Void> from(Signal signal) { return signal.work(); }
                  public static <T> Coroutine<T> from(Either<?, T> either) { return either.work(); }
                }
                @Async static Signal signal() { say(await(later("signal"))); return new Signal(done()); }
                @Async static Either<Integer, String> right() { return new Either<>(later("right")); }
                """, """
                await(signal().work());
                say(await(right().work()));
                """);
    }

    /** As rewritten in place, and as its readable source. */
    private static void assertSays(String expected, String members, String statements) {
        UserFile file = UserFile.withMembers(members + """
                        static final List<Object> SAID = new ArrayList<>();
                        static void say(Object value) { SAID.add(value); }
                        static Object probe() throws Exception { run(main()); return SAID.toString(); }
                        @Async static Coroutine<Void> main() throws Exception {
                        """ + statements + "\nreturn done();\n}\n")
                .withAdapters();
        Sample.Rewritten rewritten = Sample.rewrite(UserFile.CLASS, file.text());
        Program readable = new Program(
                Compiler.javac().withOptions("-proc:none").compile(new UserFile(rewritten.readable()).source()));

        assertThat(new Program(rewritten.compilation()).call(UserFile.CLASS, "probe"))
                .isEqualTo(expected);
        assertThat(readable.call(UserFile.CLASS, "probe")).isEqualTo(expected);
    }
}
