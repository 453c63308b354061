package dev.fermata.processor.language;

import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import org.junit.jupiter.api.Test;

/**
 * Awaits in expressions: order of evaluation, conversions and the timing of exceptions.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class ExpressionsTest {
    @Test
    void operandsBeforeAnAwaitAreReadBeforeIt() {
        assertSameAsBlocking("""
                static int field = 1;
                @Async static Coroutine<Integer> bump() { return later(field *= 10); }
                """, """
                int x = 1;
                say(x + await(later(x = 5)) + x);
                say(field + await(bump()) + field);
                say(now("a", 1) - await(later("b", 2)) * now("c", 3));
                int[] cells = {7, 8}, other = {0, 0};
                cells[x - 5] = await(later((cells = other).length));
                say(Arrays.toString(cells));
                """);
    }

    @Test
    void shortCircuitsSkipTheirAwaits() {
        assertSameAsBlocking("""
                for (int bits = 0; bits < 8; bits++) {
                  say(now("a", (bits & 1) > 0) && await(later("b", (bits & 2) > 0)) || await(later("c", bits > 3)));
                }
                say(false && await(later("never", true)));
                """);
    }

    @Test
    void conditionalsPromoteTheirBranches() {
        assertSameAsBlocking("""
                boolean yes = await(later(true));
                Object promoted = yes ? (int) await(later(1)) : 2.0;
                Object boxed = yes ? await(later(1)) : "text";
                Object letter = yes ? (char) await(later('x')) : 0;
                say(promoted + " " + boxed + " " + letter);
                """);
    }

    @Test
    void compoundAssignmentsReadFirstAndNarrow() {
        assertSameAsBlocking("""
                static byte small = 100;
                static Object any = new StringBuilder("s");
                """, """
                small += await(later(small = 60)) * 2;
                long[] wide = {1};
                wide[now("index", 0)] <<= await(later(33));
                Integer box = 3;
                box *= await(later(box = 10));
                any += await(later(((StringBuilder) any).append("changed").length() + ""));
                int i = 7;
                i /= await(later(2.5));
                say(small + " " + wide[0] + " " + box + " " + any + " " + i);
                """);
    }

    @Test
    void unboxingAndNullChecksKeepTheirTime() {
        assertSameAsBlocking("""
                static int add(int a, int b) { return a + b; }
                """, """
                Integer none = null;
                String text = null;
                for (int which = 0; which < 4; which++) {
                  try {
                    if (which == 0) add(none, await(later("argument", 1)));
                    if (which == 1) say(none + await(later("operand", 1)));
                    if (which == 2) text.concat(await(later("before the call", "")));
                    if (which == 3) Optional.of(1).map(text::charAt).orElse(await(later("after the reference", 'c')));
                  } catch (NullPointerException e) {
                    say(which);
                  }
                }
                """);
    }

    @Test
    void concatenationConvertsBeforeTheAwait() {
        assertSameAsBlocking("""
                StringBuilder text = new StringBuilder("old");
                say(text + await(later(text.append("er").toString())));
                """);
    }

    @Test
    void overloadsAreChosenAsBefore() {
        assertSameAsBlocking("""
                static String f(Object a, int n) { return "Object"; }
                static String f(String a, int n) { return "String"; }
                static String f(long a, int n) { return "long"; }
                static String f(Integer a, int n) { return "Integer"; }
                """, """
                say(f((Object) now("", "s"), (int) await(later(0))) + f(now("", "s"), (int) await(later(0))));
                say(f((int) now("", 1), (int) await(later(0))) + f(now("", 1), (int) await(later(0))));
                """);
    }

    @Test
    void pollutedValuesAreCastNoEarlier() {
        assertSameAsBlocking("""
                static void both(Object a, Object b) { say(a + " " + b); }
                """, """
                @SuppressWarnings("unchecked") List<String> polluted = (List<String>) (List<?>) List.of(1);
                both(polluted.get(0), await(later(2)));
                """);
    }

    @Test
    void creationsKeepTheirOrder() {
        assertSameAsBlocking("""
                class Inner { Inner(int n) { say("inner " + n); } }
                """, """
                long[][] ragged = {{now("a", 1), await(later("b", 2))}, {}, {await(later('c'))}};
                say(Arrays.deepToString(ragged) + new int[now("size", 2)][await(later(3))][0].length);
                now("outer", new Sample()).new Inner(await(later("argument", 1))) { { say("body"); } };
                say(new AbstractMap.SimpleEntry<>(new ArrayList<String>(), await(later(2L))));
                """);
    }

    @Test
    void anAssertionsDetailIsTypedWithNoTarget() {
        assertSameAsBlocking("""
                boolean yes = now("yes", true);
                try {
                  assert await(later("fails", false)) : yes ? java.util.Objects.requireNonNull(true) : yes;
                } catch (AssertionError e) {
                  say(e.getMessage());
                }
                try {
                  assert await(later("fails", false)) : yes ? 1 : 2.0;
                } catch (AssertionError e) {
                  say(e.getMessage());
                }
                """);
    }

    @Test
    void assertionsAwaitTheirDetailOnlyWhenTheyFail() {
        assertSameAsBlocking("""
                assert await(later("holds", true)) : await(later("never", ""));
                try {
                  assert now("fails", false) : await(later("detail", 'c'));
                } catch (AssertionError e) {
                  say(e.getMessage());
                }
                """);
    }
}
