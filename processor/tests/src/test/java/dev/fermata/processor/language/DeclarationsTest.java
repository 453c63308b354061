package dev.fermata.processor.language;

import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import org.junit.jupiter.api.Test;

/**
 * Names, scopes, captures, and the places where async code can stand.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class DeclarationsTest {
    @Test
    void membersAndSuperResolveAsBefore() {
        assertSameAsBlocking("""
                static class Base { String who() { return "base"; } }
                static final class Derived<E extends CharSequence> extends Base {
                  private E secret;
                  @Override String who() { return "derived"; }
                  @Async private <R> Coroutine<R> map(E value, Function<? super E, R> f) {
                    E copy = await(later(value));
                    this.secret = await(later(copy));
                    say(who() + super.who() + (await(later(this)) == this));
                    return result(f.apply(secret));
                  }
                }
                """, """
                say(await(new Derived<String>().map("four", String::length)));
                """);
    }

    @Test
    void aVariableHidesAFieldOnlyFromItsDeclaration() {
        assertSameAsBlocking("""
                static int count = 100;
                """, """
                while (await(later(0)) < count--) {
                  int count = await(later(5));
                  await(later(0));
                  say(count);
                  break;
                }
                int before = count, count = 1, machine = 2;
                await(later(0));
                say(before + " " + count + " " + machine);
                """);
    }

    @Test
    void capturesSeeEachRoundsValue() {
        assertSameAsBlocking("""
                List<Supplier<Object>> saved = new ArrayList<>();
                for (String word : List.of("a", "b")) {
                  final String chosen;
                  if (word.equals("a")) chosen = await(later("first")); else { chosen = "second"; saved.add(() -> chosen); }
                  class Holder { Object get() { return chosen; } }
                  await(later(0));
                  saved.add(new Holder()::get);
                  saved.add(new AbstractMap.SimpleEntry<Supplier<Object>, Object>(() -> word + chosen, null).getKey());
                }
                saved.forEach(supplier -> say(supplier.get()));
                """);
    }

    @Test
    void constantsStayConstants() {
        assertSameAsBlocking("""
                final int one = 1;
                final String prefix = "a";
                await(later(0));
                byte narrow = one + 1;
                switch (await(later(1))) { case one -> say(narrow + " " + (prefix + "b" == "ab")); default -> say("other"); }
                """);
    }

    @Test
    void assignedParametersAreCopied() {
        assertSameAsBlocking("""
                @Async static Coroutine<Integer> gcd(int a, int b) {
                  while (b != 0) b = a % await(later(a = b));
                  return result(a);
                }
                """, """
                say(await(gcd(48, 18)));
                """);
    }

    @Test
    void unwritableTypesSurviveAnAwait() {
        assertSameAsBlocking("""
                var counter = new Object() { int n; };
                var mixed = await(later(List.of(1, 2.5)));
                var awaited = await(later(new Object() { String own = "own"; }));
                counter.n += await(later(mixed.get(0).intValue()));
                say(counter.n + awaited.own + (now("", true) ? await(later(counter)) : counter).n);
                """);
    }

    @Test
    void capturedTypesSurviveAnAwait() {
        assertSameAsBlocking("""
                static <K, V> String keys(Set<Map.Entry<K, V>> entries, int n) { return entries.toString() + n; }
                """, """
                Map<?, ? extends Number> map = Map.of("k", 1);
                say(keys(map.entrySet(), await(later(1))) + keys(await(later(map.entrySet())), 2));
                List<?> list = new ArrayList<>();
                list.add(await(later(null)));
                Comparator<? super String> order = Comparator.naturalOrder();
                say(list + " " + now("", order).compare("a", await(later("b"))));
                """);
    }

    @Test
    void asyncCodeStandsInAnyKindOfMember() {
        assertSameAsBlocking("""
                static final int FIELD = run(async(() -> await(later(1)) + 1));
                static int fromBlock;
                static /* { */ { fromBlock = run(async(() -> await(later(3)))); }
                interface Greeter { @Async default Coroutine<String> greet() { return later("hello"); } }
                enum Op { NEGATE(run(async(() -> await(later(4))))) { @Async Coroutine<Integer> apply() { return later(-n); } };
                  final int n;
                  Op(int n) { this.n = n; }
                  @Async abstract Coroutine<Integer> apply();
                }
                record Range(int high) {
                  Range { high += run(async(() -> await(later(1)))); }
                  @Async Coroutine<Integer> twice() { return result(await(later(high)) * 2); }
                }
                static final Op OP = Op.NEGATE;
                static final Range RANGE = new Range(5);
                """, """
                int base = await(later(10));
                Greeter local = new Greeter() {
                  @Async public Coroutine<String> greet() { return result(await(Greeter.super.greet()) + base); }
                };
                say(await(OP.apply()) + await(RANGE.twice()));
                say(FIELD + " " + fromBlock + await(local.greet()) + await(async(() -> await(async(() -> await(later(base)))))));
                """);
    }
}
