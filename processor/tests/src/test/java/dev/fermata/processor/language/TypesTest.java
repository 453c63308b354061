package dev.fermata.processor.language;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import com.google.testing.compile.JavaFileObjects;
import dev.fermata.processor.harness.Program;
import org.junit.jupiter.api.Test;

/**
 * Awaits beside values whose types can't be written, or not by their simple names.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class TypesTest {
    private static final String SHAPES = """
            interface Shape { default String name() { return getClass().getSimpleName(); } }
            record Dot() implements Shape {}
            record Line() implements Shape {}
            static <T extends Shape> String names(List<T> a, List<T> b) { return a.get(0).name() + b.get(0).name(); }
            """;

    @Test
    void forEachOverACapture() {
        assertSameAsBlocking("""
                @Async static <L extends List<? extends Number> & RandomAccess> Coroutine<Void> all(L list) {
                  for (Number n : list) say(await(later(n)));
                  return done();
                }
                """, """
                Map<String, ? extends List<? extends Number>> scores = Map.of("a", List.of(1, 2));
                for (Number n : scores.get("a")) say(await(later(n)));
                List<? extends Set<? super Integer>> sinks = List.of(Set.of(3));
                for (var n : sinks.get(0)) say(await(later(n)));
                await(all(new ArrayList<>(List.of(4))));
                """);
    }

    @Test
    void anIntersectionInsideAChoice() {
        assertSameAsBlocking(SHAPES, """
                for (int i = 0; i < 2; i++) {
                  for (Shape s : i == 0 ? await(later(List.of(new Dot()))) : List.of(new Line())) say(s.name());
                  var chosen = switch (i) {
                    case 0 -> Optional.of(new Line());
                    default -> await(later(Optional.of(new Dot())));
                  };
                  say(await(later(i)) + chosen.get().name());
                }
                """);
    }

    @Test
    void anIntersectionThatComesFromTheTarget() {
        assertSameAsBlocking(SHAPES, """
                say(names(List.of(new Dot()), await(later(List.of(new Line())))));
                say(names(await(later(List.of(new Dot()))), await(later(List.of(new Line())))));
                say(names(now("c", true) ? await(later(List.of(new Dot()))) : List.of(new Line()), List.of()
                    .isEmpty() ? List.of(new Line()) : List.of(new Dot())));
                """);
    }

    @Test
    void anAnonymousTypeInsideAChoice() {
        assertSameAsBlocking("""
                var all = List.of(new Object() { int count = 3; });
                say((all.isEmpty() ? all.get(0) : await(later(all.get(0)))).count);
                say((all.isEmpty() ? Optional.of(all.get(0)) : await(later(all.stream().findAny()))).get().count);
                """);
    }

    @Test
    void aReturnThroughFinallyKeepsItsType() {
        assertSameAsBlocking(SHAPES, """
                boolean early = now("early", false);
                Shape shape = await(async(() -> {
                  if (early) return new Dot();
                  try { return new Line(); } finally { await(later("cleanup", 0)); }
                }));
                say(shape.name());
                say(await(async(() -> {
                  try { return new Object() { int count = 3; }; } finally { await(later("cleanup", 0)); }
                })).count);
                List<? extends Number> numbers = List.of(1);
                say(await(async(() -> {
                  try { if (!early) return numbers.get(0); return null; } finally { await(later("cleanup", 0)); }
                })).intValue());
                """);
    }

    @Test
    void anInaccessibleSuperclass() {
        assertSameAsBlocking("""
                for (int i = 0; i < 2; i++) {
                  var text = i == 0 ? new StringBuilder(await(later("a"))) : new StringBuffer("b");
                  say(await(later(i)) + " " + text);
                }
                """);
    }

    @Test
    void anInheritedPrivateClassHidesTheOneAboveIt() {
        assertSameAsBlocking("""
                static class Settings extends Properties {
                  @Async Coroutine<Set<Map.Entry<Object, Object>>> entries() {
                    put("mode", await(later("fast")));
                    return result(entrySet());
                  }
                }
                """, "say(await(new Settings().entries()));");
    }

    @Test
    void aTypeParameterHidesAMember() {
        assertSameAsBlocking("""
                interface Item {}
                @Async static <Item> Coroutine<List<Item>> twice(Item item) {
                  Item first = await(async(() -> await(later(item))));
                  return result(List.of(first, await(later(item))));
                }
                static class Box<T> {
                  T held;
                  T get() { return held; }
                  String set(T value, Object other) { held = value; return value + " " + other; }
                  @Async <T> Coroutine<String> swap(T other) {
                    say(set(held, await(later(other))));
                    return result(set(other == null ? get() : await(later(get())), other));
                  }
                }
                """, """
                say(await(twice("s")));
                Box<String> box = new Box<>();
                box.held = "held";
                say(await(box.swap(1)));
                """);
    }

    @Test
    void generatedNamesHideNoType() {
        assertSameAsBlocking("""
                enum LoadState { READY }
                static LoadState state() { return LoadState.READY; }
                @Async static Coroutine<String> load() {
                  var state = state();
                  return result(await(later("is ")) + state.name());
                }
                @Async static Coroutine<String> hidden() {
                  class String {}
                  try { return result("text"); } finally { await(later(new String())); }
                }
                """, "say(await(load()) + await(hidden()));");
    }

    @Test
    void anInaccessibleClassIsPassedOn() {
        assertThat(run("""
                @Async static Coroutine<String> probe() {
                  String log = Disk.open(Disk.fast(), await(later(1)));
                  var option = Disk.fast();
                  var all = Disk.all();
                  log += await(later(" ")) + Disk.open(option, 2) + Disk.open(all[0], await(later(3)));
                  log += Disk.open(await(later(true)) ? Disk.with(option, await(later(4))) : null, await(later(5)));
                  Disk.chosen = log.isEmpty() ? option : Disk.with(option, await(later(6)));
                  for (Object each : all) log += await(later(each == null));
                  return result(log + Disk.open(Disk.chosen, 7));
                }
                """)).isEqualTo("0:1 0:29:34:5false6:7");
    }

    @Test
    void anInaccessibleClassIsAnArgumentOfItsSupertype() {
        assertThat(run("""
                @Async static Coroutine<String> probe() {
                  var mode = Disk.mode();
                  return result(await(later("is ")) + mode);
                }
                """)).isEqualTo("is FAST");
    }

    @Test
    void anItemIsConvertedToTheGeneratorsBox() {
        assertThat(run("""
                @Async static AsyncIterator<Long> longs(int n) {
                  emit(1);
                  emit('a');
                  emit(n + 1);
                  emit(await(later(n)));
                  emit(switch (n) { case 5 -> 'b'; case 6 -> 2L; default -> await(later(3)); });
                  return end();
                }
                @Async static AsyncIterator<Byte> bytes() { emit(7); return end(); }
                @Async static AsyncIterator<Character> letters() { emit(99); return end(); }
                @Async static AsyncIterator<Double> doubles() { emit(1); emit(await(later(0.5f))); return end(); }
                @Async static AsyncIterator<Number> numbers() { emit(1); emit(2L); return end(); }
                @Async static Coroutine<String> probe() {
                  String log = "";
                  for (AsyncIterator<?> items : List.of(longs(5), bytes(), letters(), doubles(), numbers())) {
                    for (Object item : awaitEach(items)) log += item.getClass().getSimpleName() + item + " ";
                  }
                  return result(log);
                }
                """))
                .isEqualTo("Long1 Long97 Long6 Long5 Long98 Byte7 Characterc Double1.0 Double0.5 Integer1 Long2 ");
    }

    /** Gives what {@code probe()} gives, beside a package with a class of its own. */
    private static Object run(String members) {
        String disk = """
                package disk;
                class Option { int level; }
                enum Mode { FAST }
                public class Disk {
                  public static Mode mode() { return Mode.FAST; }
                  public static Option chosen;
                  public static Option fast() { return new Option(); }
                  public static Option[] all() { return new Option[] {with(null, 9)}; }
                  public static Option with(Option old, int level) { var o = new Option(); o.level = level; return o; }
                  public static String open(Option option, int size) { return option.level + ":" + size; }
                }
                """;
        String user = """
                import static dev.fermata.Asyncio.*;
                import dev.fermata.*;
                import dev.fermata.annotations.Async;
                import disk.Disk;
                import java.util.*;
                class User {
                  @Async static <T> Coroutine<T> later(T value) { await(sleep(0)); return result(value); }
                  static String go() { return run(probe()); }
                """ + members + "}";
        return new Program(Program.fermata()
                        .compile(
                                JavaFileObjects.forSourceString("disk.Disk", disk),
                                JavaFileObjects.forSourceString("User", user)))
                .call("User", "go");
    }
}
