package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class VoidAdapterTest {
    private static final String ADAPTER = """
            public static void start(Coroutine<Void> body) { run(body); }
            @dev.fermata.annotations.VoidAdapter(in = Demo.class, via = "start") @interface Job {}
            @Job @interface NightlyJob {}
            """;

    @Test
    void aVoidMethodBecomesAsyncCodeThroughAnyAnnotation() {
        assertAsMarked(ADAPTER + """
                @Job void direct(int n) throws Exception { await(sleep(n++)); if (n > 1) return; await(sleep(n)); }
                @NightlyJob static void composed() { await(sleep(0)); }
                @Job void empty() {}
                @Job void endless() { while (true) await(sleep(0)); }
                @Job int valued() { await(sleep(0)); return 1; } // ERROR: needs it to be void
                @Job synchronized void locked() {} // ERROR: can't be synchronized
                @Job void drops() { sleep(0); } // ERROR: never runs
                @Async void plain() {} // ERROR: must return ... @AsyncTest
                """);
    }

    @Test
    void anAdapterThatNamesNoFittingMethodIsRefusedWhereItIsUsed() {
        assertAsMarked("""
                public static int start(Coroutine<Void> body) { return 0; }
                @dev.fermata.annotations.VoidAdapter(in = Demo.class, via = "start") @interface Job {}
                @Job void job() { await(sleep(0)); } // ERROR: public static void name(Coroutine<Void> body)
                """);
    }

    @Test
    void anAsyncMethodThatJUnitWouldSkipGetsAWarning() {
        assertAsMarked("""
                @org.junit.jupiter.api.Test @Async Coroutine<Void> a() { return done(); } // WARNING: skipped-test ... @AsyncTest
                @org.junit.jupiter.api.RepeatedTest(2) @Async Coroutine<Void> b() { return done(); } // WARNING: @AsyncBody
                @SuppressWarnings("skipped-test") @org.junit.jupiter.api.Test @Async Coroutine<Void> c() { return done(); }
                """);
    }
}
