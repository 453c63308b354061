package dev.fermata.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.harness.Program;
import dev.fermata.processor.harness.Sample;
import org.junit.jupiter.api.Test;

/**
 * Cleanup that is cancelled, or a {@code closeAsync} that fails, loses no exception.
 *
 * @see "Semantics: A cancel hides no failure"
 * @see "Semantics: A try awaits an async close"
 */
final class PendingFailuresTest {
    private static final String TEMPLATE = """
            import static dev.fermata.Asyncio.*;
            import dev.fermata.*;
            import dev.fermata.annotations.Async;
            import java.util.*;
            import java.util.function.*;

            @SuppressWarnings("swallowed-cancellation")
            class Unwinds {
              static final StringJoiner TRACE = new StringJoiner(", ");
              %s
              @Async static Coroutine<Void> probe() throws Exception {
                %s
                return done();
              }

              static void fail(String message) { throw new RuntimeException(message); }

              @Async static Coroutine<Void> cancelled() { // Cleanup yields only to a second cancel.
                var self = currentTask();
                var canceller = createTask(async(() -> { while (self.cancel()) await(sleep(0.1)); }));
                try { return sleep(1); } finally { canceller.cancel(); } }

              static AsyncCloseable interrupted() { return failure -> cancelled(); }

              static AsyncCloseable throwing(Function<Throwable, RuntimeException> thrown) {
                return failure -> async(() -> { await(sleep(0)); if (true) throw thrown.apply(failure); });
              }

              static AsyncCloseable throwing(String message) { return throwing(failure -> new RuntimeException(message)); }

              static String show(Throwable t) {
                return (t instanceof CancelledError ? "cancel" : t instanceof TimeoutError ? "timeout" : t.getMessage())
                    + (t.getCause() == null ? "" : "(" + show(t.getCause()) + ")")
                    + (t.getSuppressed().length == 0 ? "" : Arrays.stream(t.getSuppressed()).map(Unwinds::show).toList());
              }

              static String trace() {
                Loop loop = Loop.withVirtualTime();
                loop.setExceptionHandler((unused, context) -> TRACE.add("reported " + show(context.exception().get())));
                try { loop.run(probe()); } catch (Throwable t) { TRACE.add("threw " + show(t)); }
                return TRACE.toString();
              }
            }
            """;

    /** What is reported and thrown, with causes in parentheses and suppressed exceptions in brackets. */
    private static Object trace(String members, String statements) {
        return new Program(Sample.rewrite("Unwinds", TEMPLATE.formatted(members, statements))
                        .compilation())
                .call("Unwinds", "trace");
    }

    private static Object trace(String statements) {
        return trace("", statements);
    }

    @Test
    void aCancelInFinallyKeepsTheFailure() {
        assertThat(trace("try { fail(\"a\"); } finally { await(cancelled()); }"))
                .isEqualTo("reported a, threw cancel[a]");
    }

    @Test
    void aTimeoutInFinallyKeepsTheFailure() {
        assertThat(
                        trace(
                                "try (var second = Timeout.after(2); var first = Timeout.after(1)) { try { fail(\"a\"); } finally { await(sleep(5)); } }"))
                .isEqualTo("threw timeout[a]");
    }

    @Test
    void theAwaitMayBeAnywhereInTheBlock() {
        assertThat(trace("""
                try { fail("first"); } catch (RuntimeException e) { await(sleep(0)); fail("a"); } finally {
                  for (int i = 0; i < 2; i++) {
                    try { await(sleep(0)); fail("caught"); } catch (RuntimeException e) { if (i == 1) await(cancelled()); }
                  }
                }
                """)).isEqualTo("reported a, threw cancel[a]");
    }

    @Test
    void aBlockThatNeverEndsNormally() {
        assertThat(trace("if (true) try { fail(\"a\"); } finally { await(cancelled()); return done(); }"))
                .isEqualTo("reported a, threw cancel[a]");
    }

    @Test
    void nestedBlocksKeepEveryFailureOnce() {
        assertThat(trace("""
                try {
                  try { fail("a"); } finally {
                    try { fail("b"); } finally { await(cancelled()); }
                  }
                } finally { await(cancelled()); }
                """)).isEqualTo("reported b, reported a, threw cancel[b, a]");
    }

    @Test
    void aFailureOfAnEarlierRoundIsNotKept() {
        assertThat(trace("""
                for (int i = 0; i < 2; i++) {
                  try {
                    try { if (i == 0) fail("a"); } finally { await(i == 0 ? sleep(0) : cancelled()); }
                  } catch (RuntimeException e) {}
                }
                """)).isEqualTo("threw cancel");
    }

    @Test
    void anOrdinaryExceptionReplacesAsInJava() {
        assertThat(trace("try { fail(\"a\"); } finally { await(sleep(0)); fail(\"b\"); }"))
                .isEqualTo("threw b");
    }

    @Test
    void aBlockThatCatchesTheCancelRethrowsTheFailureAlone() {
        assertThat(trace("""
                try { fail("a"); } finally {
                  try { await(cancelled()); } catch (CancelledError e) { TRACE.add("caught " + show(e)); }
                  try (var limit = Timeout.after(1)) { await(sleep(5)); } catch (TimeoutError e) { TRACE.add("caught " + show(e)); }
                }
                """)).isEqualTo("caught cancel, caught timeout, threw a");
    }

    @Test
    void aGeneratorThatIsStoppedInFinally() {
        assertThat(trace("""
                @Async static AsyncIterator<String> items() { try { fail("a"); } finally { emit("last"); } return end(); }
                """, "for (String item : awaitEach(items())) break;")).isEqualTo("reported a");
    }

    @Test
    void aCancelWhileAGeneratorIsStopped() {
        assertThat(trace("""
                @Async static AsyncIterator<String> items() {
                  try (AutoCloseable plain = () -> fail("b")) { emit("item"); } catch (Exception e) {} finally { await(cancelled()); }
                  return end();
                }
                """, "for (String item : awaitEach(items())) fail(\"a\");"))
                .isEqualTo("reported b, reported a, threw cancel[b, a]");
    }

    @Test
    void severalResources() {
        assertThat(trace("""
                AsyncCloseable atOnce = failure -> { throw new RuntimeException("c"); };
                try (var e = throwing("e"); var d = interrupted(); atOnce; AsyncCloseable none = null; var b = throwing("b")) {
                  fail("a");
                }
                """)).isEqualTo("threw e[c[b[a]]]");
    }

    @Test
    void aResourceWhoseTypeCannotBeWritten() {
        assertThat(trace("""
                try (var r = new AsyncCloseable() { public Coroutine<Void> closeAsync(Throwable t) { return cancelled(); } }) {
                  fail("a");
                }
                """)).isEqualTo("reported a, threw cancel[a]");
    }

    @Test
    void nothingIsAddedThatIsThereAlready() {
        assertThat(trace("""
                try (var suppresses = throwing(t -> { var c = new RuntimeException("c"); c.addSuppressed(t); return c; });
                    var wraps = throwing(t -> new RuntimeException("b", t));
                    var rethrows = throwing(t -> (RuntimeException) t)) {
                  fail("a");
                }
                """)).isEqualTo("threw c[b(a)]");
    }

    @Test
    void whatWouldMakeACycleIsReported() {
        assertThat(trace("""
                var shared = new RuntimeException("shared");
                try (var d = throwing(t -> shared); var c = throwing("c"); var b = throwing("b")) { if (true) throw shared; }
                """)).isEqualTo("reported c[b[shared]], threw shared");
    }

    @Test
    void whatCannotBeSuppressedIsReported() {
        assertThat(
                        trace(
                                "try (var r = throwing(t -> new RuntimeException(\"b\", null, false, false) {})) { fail(\"a\"); }"))
                .isEqualTo("reported a, threw b");
    }

    @Test
    void scopesAccountForTheFailureThemselves() {
        assertThat(trace("""
                for (Supplier<AsyncCloseable> open : List.<Supplier<AsyncCloseable>>of(() -> Timeout.after(9), TaskGroup::open)) {
                  try (AsyncCloseable scope = open.get()) {
                    try { await(cancelled()); } finally { fail("a"); }
                  } catch (CancelledError e) { TRACE.add("caught " + show(e)); }
                }
                """)).isEqualTo("reported a, caught cancel, reported a, caught cancel");
    }

    @Test
    void deepUnwindingIsLinear() {
        assertThat(trace("""
                static long looks;
                @Async static Coroutine<Void> nest(int levels) {
                  try (var r = throwing(t -> new RuntimeException("", null, true, false) {
                    @Override public Throwable getCause() { looks++; return null; }
                  })) {
                    if (levels > 1) await(nest(levels - 1));
                  }
                  return done();
                }
                """, """
                try { await(nest(10_000)); } catch (RuntimeException e) {
                  int kept = 1;
                  for (Throwable t = e; t.getSuppressed().length == 1; t = t.getSuppressed()[0]) kept++;
                  TRACE.add(kept + " kept, linear " + (looks < 200 * 10_000));
                }
                """)).isEqualTo("10000 kept, linear true");
    }
}
