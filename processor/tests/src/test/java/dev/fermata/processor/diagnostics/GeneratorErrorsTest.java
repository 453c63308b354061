package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Errors for generators and async resources.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class GeneratorErrorsTest {
    @Test
    void emitOutsideAGenerator() {
        assertAsMarked("""
                void plain() { emit(1); } // ERROR: only allowed directly in a generator ... AsyncIterator<T>
                @Async Coroutine<Void> coroutine() { emit(1); return done(); } // ERROR: directly in a generator
                @Async AsyncIterator<Integer> generator(List<Integer> all) {
                  all.forEach(n -> emit(n)); // ERROR: outside any lambda
                  all.forEach(Asyncio::emit); // ERROR: emit can't be a method reference
                  await(async(() -> emit(1))); // ERROR: directly in a generator
                  synchronized (this) { emit(1); } // ERROR: emit can't be inside a synchronized block
                  return end();
                }
                """);
    }

    @Test
    void emitOfTheWrongType() {
        assertAsMarked("""
                @Async AsyncIterator<Long> longs(boolean c) {
                  emit(1L);
                  emit(c ? 1 : 2L);
                  emit(1);
                  emit(1.5); // ERROR: can only emit java.lang.Long ... Convert the item
                  emit(c ? "text" : (Long) 2L); // ERROR: can only emit
                  emit(await(later("text"))); // ERROR: can only emit
                  return end();
                }
                @Async AsyncIterator<Byte> bytes(int n) {
                  emit(127);
                  emit(128); // ERROR: can only emit java.lang.Byte
                  emit(n); // ERROR: can only emit
                  emit(1L); // ERROR: can only emit
                  emit(true); // ERROR: can only emit
                  return end();
                }
                """);
    }

    @Test
    void anItemIsInferredForTheGeneratorsType() {
        assertAsMarked("""
                @Async AsyncIterator<List<CharSequence>> lists() {
                  emit(new ArrayList<>());
                  emit(List.of("text"));
                  emit(List.of(1)); // ERROR: can only emit java.util.List<java.lang.CharSequence>
                  return end();
                }
                """);
    }

    @Test
    void emitInsideAScope() {
        assertAsMarked("""
                @Async AsyncIterator<Integer> scoped() {
                  try (var deadline = Timeout.after(1.0)) {
                    emit(1); // ERROR: can't emit inside a Timeout or TaskGroup ... emit it after
                  } catch (TimeoutError e) {
                    emit(2);
                  }
                  try (var group = TaskGroup.open()) {
                    return scoped(); // ERROR: can't emit inside a Timeout or TaskGroup
                  }
                }
                """);
    }

    @Test
    void awaitEachOutOfPlace() {
        assertAsMarked("""
                void plain(AsyncIterator<String> all) {
                  for (String s : awaitEach(all)) {} // ERROR: awaitEach is only allowed in async code
                }
                @Async Coroutine<Void> stored(AsyncIterator<String> all) {
                  Iterable<String> items = awaitEach(all); // ERROR: expression of a for-each loop
                  synchronized (this) { for (String s : awaitEach(all)) {} } // ERROR: synchronized block
                  return done();
                }
                """);
    }

    @Test
    void anAsyncResourceOutOfPlace() {
        assertAsMarked("""
                <R extends AsyncCloseable> void plain(R given) {
                  try (given) {} // ERROR: An AsyncCloseable resource ... only allowed in async code
                }
                void closesPlainly(dev.fermata.io.AsyncOutput out, dev.fermata.net.Connection peer) {
                  try (out) {}
                  Runnable later = () -> { try (peer) {} };
                }
                @Async Coroutine<Void> locked(AsyncCloseable given) {
                  synchronized (this) {
                    try (var copy = given) {} // ERROR: An AsyncCloseable resource ... synchronized block
                  }
                  return done();
                }
                """);
    }
}
