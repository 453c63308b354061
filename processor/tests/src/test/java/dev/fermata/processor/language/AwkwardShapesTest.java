package dev.fermata.processor.language;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import dev.fermata.processor.harness.Program;
import dev.fermata.processor.harness.Sample;
import org.junit.jupiter.api.Test;

/**
 * Awaits where the obvious rewrite would not compile, or javac would get it wrong.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class AwkwardShapesTest {
    @Test
    void aValueOfAnInaccessibleClassSurvivesAnAwait() {
        Sample.Rewritten rewritten = Sample.rewrite("User", """
                import static dev.fermata.Asyncio.*;

                class Library {
                  private static final class Hidden { @Override public String toString() { return "hidden"; } }
                  static Hidden make() { return new Hidden(); }
                }
                class User {
                  static String probe() {
                    return run(async(() -> {
                      var value = Library.make();
                      await(sleep(0));
                      return String.valueOf(value);
                    }));
                  }
                }
                """);

        assertThat(new Program(rewritten.compilation()).call("User", "probe")).isEqualTo("hidden");
    }

    @Test
    void aGenericConstructorInfersFromTheAwaitedValue() {
        assertSameAsBlocking("""
                static final class Wrapper {
                  <V> Wrapper(Map<String, V> map) { say("map"); }
                  Wrapper(Runnable task) { say("task"); }
                }
                """, """
                new Wrapper(await(later(Map.of("k", 1))));
                """);
    }

    @Test
    void aVariableMayBeAssignedAndCapturedInOneExpression() {
        assertSameAsBlocking("""
                int x;
                Runnable task;
                if ((x = await(later(1))) > 0 && (task = (Runnable) () -> say(x)) != null) {
                  await(later(0));
                  task.run();
                }
                """);
    }

    @Test
    void aLambdaInOneLocalClassMayInstantiateAnother() {
        assertSameAsBlocking("""
                int base = await(later(5));
                class Counter { int value = base; }
                class User {
                  User() { Runnable task = () -> say(new Counter().value); task.run(); }
                  int get() { IntSupplier value = () -> { return new Counter() {}.value; }; return value.getAsInt(); }
                  @Async Coroutine<Integer> load() { return later(new Counter().value); }
                }
                say(new User().get() + await(new User().load()));
                """);
    }

    @Test
    void anAwaitedAnonymousClassMayMatchAPatternInAField() {
        assertSameAsBlocking("""
                var box = await(later(new Object() { int size = now("", (Object) "ab") instanceof String s ? s.length() : 0; }));
                await(later(0));
                say(box.size);
                """);
    }

    @Test
    void aLocalClassMaySwitchOnAConstant() {
        assertSameAsBlocking("""
                final int value = 98;
                class Chooser { int of(int n) { return switch (n) { case value -> 1; default -> 0; }; } }
                say(new Chooser().of(await(later(98))));
                """);
    }

    @Test
    void aWildcardResultMayBeALambda() {
        assertSameAsBlocking("""
                @Async static Coroutine<?> any() {
                  try { return Asyncio.<Runnable>result(() -> say("ran")); } finally { await(later(0)); }
                }
                """, """
                ((Runnable) await(any())).run();
                """);
    }

    @Test
    void anAsyncBlockMayGiveAnUnwritableType() {
        assertSameAsBlocking("""
                var box = await(async(() -> new Object() { int value = 4; }));
                await(later(0));
                say(box.value);
                """);
    }

    @Test
    void anAwaitedSwitchMayHoldALock() {
        assertSameAsBlocking("""
                int n = await(later(switch (TRACE.length()) {
                  case 1 -> 1;
                  default -> { synchronized (TRACE) { say("locked"); } synchronized (TRACE) { yield 2; } }
                }));
                say(n);
                """);
    }

    @Test
    void aHiddenTypeVariableSurvivesAnAwait() {
        assertSameAsBlocking("""
                static final class Box<T> {
                  T mine;
                  @Async <T> Coroutine<String> both(T other) {
                    var own = mine;
                    await(later(0));
                    mine = own;
                    return result(own + " " + other);
                  }
                }
                """, """
                say(await(new Box<String>().both(1)));
                """);
    }
}
