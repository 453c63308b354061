package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class ScopesTest {
    @Test
    void emitInAScopeWhateverItsVariablesType() {
        assertAsMarked("""
                private AsyncCloseable deadline() { return Timeout.after(1); }
                @Async AsyncIterator<Integer> items(boolean flag, AsyncCloseable other) {
                  try (AsyncCloseable scope = Timeout.after(1)) {
                    emit(1); // WARNING: [emit-in-scope] ... emit it after ... @SuppressWarnings("emit-in-scope")
                  }
                  try (var scope = flag ? other : (AsyncCloseable) TaskGroup.open()) {
                    emit(1); // WARNING: [emit-in-scope]
                  }
                  AsyncCloseable earlier = Objects.requireNonNull(deadline());
                  try (earlier) {
                    if (flag) return items(false, other); // WARNING: [emit-in-scope]
                  }
                  try (AsyncCloseable scope = Timeout.after(1)) { await(sleep(1)); } finally { emit(1); }
                  try (AsyncCloseable plain = other) { emit(1); }
                  return end();
                }
                """);
    }
}
