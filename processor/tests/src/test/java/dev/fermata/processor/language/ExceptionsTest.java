package dev.fermata.processor.language;

import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;

import org.junit.jupiter.api.Test;

/**
 * Awaits in {@code try}, {@code catch}, {@code finally} and resources.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class ExceptionsTest {
    @Test
    void everyPartMayAwait() {
        assertSameAsBlocking("""
                for (RuntimeException thrown : Arrays.asList(null, new IllegalStateException(), new ArithmeticException(), null)) {
                  try {
                    try {
                      say(thrown == null ? await(later("fine")) : await(failing(thrown)));
                    } catch (IllegalStateException | NumberFormatException e) {
                      say(await(later("caught ")) + (e == thrown));
                    } finally {
                      say(await(later("finally")));
                    }
                  } catch (ArithmeticException e) {
                    say("escaped");
                  }
                }
                """);
    }

    @Test
    void aSuspensionRunsNoFinallyAndClosesNothing() {
        assertSameAsBlocking("""
                try (Closeable a = () -> say("close a"); Closeable none = null; Closeable b = await(later(() -> say("close b")))) {
                  say(await(later("body")));
                } finally {
                  say("finally");
                }
                """);
    }

    @Test
    void aResourceMayBeAFieldOrAVariableWithASemicolonBehindIt() {
        assertSameAsBlocking("static class Doors { static final Closeable FIELD = () -> say(\"close field\"); }", """
                Closeable local = await(later(() -> say("close local")));
                try (local; Doors.FIELD ;) {
                  say(await(later("awaits")));
                }
                try (local; Doors.FIELD;) {
                  say("plain");
                }
                """);
    }

    @Test
    void failedClosesAreSuppressed() {
        assertSameAsBlocking("""
                try (Closeable a = () -> { throw new IOException("a"); }; Closeable b = () -> { throw new IOException("b"); }) {
                  await(failing(new IllegalStateException("body")));
                } catch (IllegalStateException e) {
                  say(e + Arrays.toString(await(later(e.getSuppressed()))));
                }
                """);
    }

    @Test
    void failedClosesAreSuppressedWhenOnlyTheOpeningAwaits() {
        assertSameAsBlocking("""
                try (Closeable a = await(later(() -> { throw new IOException("a"); }))) {
                  throw new IllegalStateException("body");
                } catch (IllegalStateException e) {
                  say(e + Arrays.toString(e.getSuppressed()));
                }
                """);
    }

    @Test
    void jumpsWaitForTheFinallyBlock() {
        assertSameAsBlocking("""
                @Async static Coroutine<String> leave(int how) {
                  String value = "kept";
                  for (int i = 0; i < 2; i++) {
                    try {
                      if (how == 0) return result(value);
                      if (how == 1) break;
                      if (how == 2) continue;
                      say("end of try");
                    } finally {
                      value = await(later("finally", "changed"));
                    }
                    say("end of round");
                  }
                  return result(value);
                }
                """, """
                for (int how = 0; how < 4; how++) say(await(leave(how)));
                """);
    }

    @Test
    void anAbandonedJumpLeavesNoTrace() {
        assertSameAsBlocking("""
                static void fail() { throw new IllegalStateException(); }
                @Async static Coroutine<Integer> replacedAndGivenUp() {
                  try {
                    try { return result(1); } finally {
                      try { try { return result(2); } finally { fail(); } } catch (IllegalStateException e) { say("given up"); }
                    }
                  } finally {
                    await(later(0));
                  }
                }
                @Async static Coroutine<Integer> givenUp() {
                  try {
                    try { try { return result(1); } finally { fail(); } } catch (IllegalStateException e) { say("given up"); }
                  } finally {
                    await(later(0));
                  }
                  return result(3);
                }
                """, """
                say(await(replacedAndGivenUp()) + " " + await(givenUp()));
                """);
    }
}
