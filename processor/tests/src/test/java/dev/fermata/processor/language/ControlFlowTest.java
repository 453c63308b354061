package dev.fermata.processor.language;

import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/**
 * Awaits in branches, loops, labels and switches.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class ControlFlowTest {
    @Test
    void branchesResumeWhereTheyWere() {
        assertSameAsBlocking("""
                for (int n = 0; n < 4; n++) {
                  if (now("test", n == 0)) say(await(later("first")));
                  else if (await(later(n)) == 1) say("second");
                  else if (n == 2) { n += await(later(0)); say("third"); }
                  else say(await(later("last")));
                }
                """);
    }

    @Test
    void loopsAwaitInEveryPart() {
        assertSameAsBlocking("""
                for (int i = await(later("start", 0)); await(later("test", i < 3)); i += await(later("step", 1))) {
                  if (i == 1) continue;
                  say(await(later(i)));
                }
                int n = 0;
                do { if (await(later(++n)) == 1) continue; say(n); } while (await(later(n < 3)));
                do say(await(later(n))); while (now("plain test", ++n < 5));
                while (n > 0) n -= await(later(2));
                for (double d : new int[] {1, 2}) say(await(later(d)));
                for (String s : await(later(List.of("a", "b")))) say(s + await(later(n)));
                """);
    }

    @Test
    void labelsKeepTheirTargets() {
        assertSameAsBlocking("""
                outer: for (int i = 0; i < 4; i++) {
                  await(later(i));
                  for (int j = 0; ; j++) {
                    if (j > i) continue outer;
                    if (i == 2) break outer;
                    say(i + "," + j);
                  }
                }
                block: { if (await(later(true))) break block; say("skipped"); }
                once: do { break once; } while (await(later("never", true)));
                """);
    }

    @Test
    void switchGroupsFallThroughAndShareVariables() {
        assertSameAsBlocking("""
                static String word = "field";
                """, """
                for (int n = 0; n < 4; n++) {
                  switch (now("selector", n)) {
                    case 0: say(word); int word = await(later(10));
                    case 1: word = n; if (now("leave", n == 1)) break;
                    case 2: word = await(later(n)); say(word); break;
                    default: say(await(later("other")));
                  }
                }
                """);
    }

    @Test
    void switchExpressionsYieldThroughFinally() {
        assertSameAsBlocking("""
                enum Size { S, M, L }
                """, """
                for (Size size : Size.values()) {
                  say(now("left", 100) + switch (size) {
                    case S -> await(later(1));
                    case M -> { for (int i = 0; ; i++) if (await(later(i)) == 2) yield i; }
                    case L -> { try { yield 3; } finally { await(later("finally", 0)); } }
                  });
                }
                """);
    }

    @Test
    void returnedCoroutinesAreAwaitedOnTheSpot() {
        assertSameAsBlocking("""
                @Async static Coroutine<String> guarded(boolean fails) {
                  try {
                    return fails ? failing(new IllegalStateException()) : result("fine");
                  } catch (IllegalStateException e) {
                    return later("recovered");
                  } finally {
                    say("finally");
                  }
                }
                @Async static Coroutine<Number> locked(int n) {
                  synchronized (Sample.class) { return switch (n) { case 0 -> result(1); default -> result(2.0); }; }
                }
                """, """
                say(await(guarded(true)) + await(guarded(false)) + await(locked(0)) + await(locked(1)));
                """);
    }

    @Test
    void patternVariablesOutliveAnAwait() {
        assertSameAsBlocking("""
                for (Object o : new Object[] {"abc", "a", 4}) {
                  if (o instanceof String s && await(later(s.length())) > 2 && List.of(1).stream().anyMatch(n -> s.length() > n)) say(s);
                  else if (await(later(o)) instanceof String s) say(await(async(() -> s + "!")));
                  if (!(o instanceof Integer n)) continue;
                  say(await(later(1)) + n);
                }
                """);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void guardsMayAwaitAndBind() {
        assertSameAsBlocking("""
                record Pair(Object left, Object right) { public Object left() { return now("left", left); } }
                """, """
                for (Object o : new Object[] {null, "a", "long", new Pair(1, "x"), new Pair("y", 2), 3}) {
                  int least = await(later(2));
                  say(switch (o) {
                    case String s when await(later("guard", s.length() > least)) -> "long " + s;
                    case String s when s.length() < least -> "short " + await(later(s));
                    case Pair(Integer n, var right) when right instanceof String text -> text + await(later(n));
                    case Pair p -> await(later(p.right()));
                    case null, default -> "other";
                  });
                }
                """);
    }
}
