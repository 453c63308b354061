package dev.fermata.processor.adapters;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;

/**
 * A builder's lambda is async code, and its call gives the adapter's type.
 *
 * @see "Semantics: A builder runs its lambda as a body"
 */
final class BuildersTest {
    @Test
    void aColdBuilderRunsItsLambdaAfreshForEachAwait() {
        assertSameAsBlocking("""
                int base = await(later(10));
                int[] runs = {0};
                Box<Integer> box = asyncBox(() -> {
                  int sum = base;
                  for (int i = 0; i < 2; i++) sum += await(later("turn", ++runs[0]));
                  return sum;
                });
                say("made");
                say(await(box) + " " + await(box));
                await(asyncBox(() -> { say(await(later("no value"))); }));
                say(await(asyncBox(() -> await(asyncBox(() -> await(later(base)) + 1)) + 1)));
                try {
                  await(asyncBox(() -> { await(later(1)); throw new IOException("checked"); }), IOException.class);
                } catch (IOException e) {
                  say(e.getMessage());
                }
                """);
    }

    @Test
    void theCallKeepsItsType() {
        assertSameAsBlocking("""
                static String kind(Object value) { return "object"; }
                static String kind(Integer value) { return "integer"; }
                """, """
                Box<Object> wide = asyncBox(() -> await(later(1)));
                Box<List<String>> target = asyncBox(() -> new ArrayList<>());
                Box<Supplier<String>> function = asyncBox(() -> () -> "lambda");
                var anonymous = asyncBox(() -> { await(later(0)); return new Object() { int field = 7; }; });
                var mixed = asyncBox(() -> await(later(true)) ? 1 : "one");
                List<? extends Number> wild = List.of(2);
                say(kind(await(wide)) + kind(await(asyncBox(() -> 1))) + await(target) + await(function).get());
                say(await(anonymous).field + " " + await(mixed) + await(asyncBox(() -> wild)).get(0).intValue());
                say(await(asyncBox(() -> null)) == null);
                for (var each : List.of(1, 2).stream().map(n -> asyncBox(() -> n * await(later(n)))).toList()) say(await(each));
                """);
    }

    @Test
    void aBuilderCanStandWhereverAnExpressionCan() {
        assertThat(probe("""
                static final Box<String> CONSTANT = asyncBox(() -> await(later("a")));
                interface Named {
                  Box<String> SHARED = asyncBox(() -> await(later("b")));
                  default Box<String> name() { return asyncBox(() -> await(later(letter()))); }
                  String letter();
                }
                static class Base {
                  final Box<String> given;
                  Base(Box<String> given) { this.given = given; }
                  String inherited() { return "e"; }
                }
                static class Child extends Base {
                  final Box<String> field = asyncBox(() -> await(later(super.inherited())));
                  Child(String text) { super(asyncBox(() -> await(later(text)))); }
                }
                enum Choice {
                  ONE(asyncBox(() -> await(later("f"))));
                  final Box<String> box;
                  Choice(Box<String> box) { this.box = box; }
                }
                static Object probe() {
                  String captured = "g";
                  class Local {
                    Box<String> get() { return asyncBox(() -> await(later(captured))); }
                  }
                  Named named = () -> "c";
                  Child child = new Child("d");
                  return run(async(() -> await(CONSTANT) + await(Named.SHARED) + await(named.name()) + await(child.given)
                      + await(child.field) + await(Choice.ONE.box) + await(new Local().get())));
                }
                """)).isEqualTo("abcdefg");
    }

    @Test
    void aStageStartsWithoutAnAwaitAndHoldsItsFailure() {
        assertThat(probe("""
                static Object probe() {
                  CompletableFuture<String> value = asyncStage(() -> await(later("value")));
                  CompletableFuture<Void> failing = asyncStage(() -> { await(later(0)); Integer.parseInt("x"); });
                  return value.join() + " " + failing.handle((none, e) -> e.getClass().getSimpleName()).join();
                }
                """)).isEqualTo("value NumberFormatException");
    }

    @Test
    void deeplyNestedBuildersCompile() {
        String nested = "await(asyncBox(() -> 1 + ".repeat(12) + "await(later(0))" + "))".repeat(12);

        assertThat(probe("static Object probe() { return run(async(() -> " + nested + ")); }"))
                .isEqualTo(12);
    }

    private static Object probe(String members) {
        return UserFile.withMembers(members).withAdapters().probe();
    }
}
