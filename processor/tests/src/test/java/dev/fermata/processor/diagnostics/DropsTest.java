package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class DropsTest {
    @Test
    void aVoidLambdaOrMethodReferenceLosesItsCoroutine() {
        assertAsMarked("""
                interface Job extends Runnable { boolean equals(Object other); }
                interface Named extends Supplier<Object> { void go(); default Object get() { return null; } }
                void lose(List<String> names, dev.fermata.sync.AsyncQueue<String> queue, List<Supplier<Coroutine<?>>> makers,
                    Supplier<? extends Coroutine<?>> maker) {
                  names.forEach(queue::put); // WARNING: [dropped-coroutine] This method reference ... for loop ... @SuppressWarnings("dropped-coroutine")
                  names.forEach(name -> queue.put(name)); // WARNING: [dropped-coroutine] This lambda ... createTask(...)
                  names.forEach(Demo::later); // WARNING: [dropped-coroutine]
                  makers.forEach(Supplier::get); // WARNING: [dropped-coroutine]
                  Runnable bound = maker::get; // WARNING: [dropped-coroutine]
                  Job job = () -> async(() -> 1); // WARNING: [dropped-coroutine]
                  Named named = () -> later(1); // WARNING: [dropped-coroutine]
                  Object both = (Runnable & java.io.Serializable) () -> later(1); // WARNING: [dropped-coroutine]
                  BiConsumer<dev.fermata.sync.AsyncQueue<String>, String> unbound = dev.fermata.sync.AsyncQueue::put; // WARNING: [dropped-coroutine]
                }
                """);
    }

    @Test
    void aFunctionThatPassesItsCoroutineOnIsFine() {
        assertAsMarked("""
                interface Maker extends Runnable { Coroutine<?> make(); default void run() {} }
                void keep(List<String> names, List<Coroutine<String>> all, Map<String, Coroutine<String>> map) {
                  Supplier<?> supplier = () -> later(1);
                  Maker maker = () -> later(1);
                  createTask(gather(names.stream().map(Demo::later).toList()));
                  names.forEach(name -> createTask(later(name)));
                  names.forEach(name -> map.put(name, later(name)));
                  names.forEach(map::remove);
                  all.forEach(Objects::requireNonNull);
                  all.forEach(Asyncio::createTask);
                  all.forEach(Asyncio::run);
                  IntConsumer array = int[]::new;
                  Consumer<int[]> copy = int[]::clone;
                  Runnable made = ArrayList::new;
                  Runnable nothing = () -> done();
                }
                """);
    }

    @Test
    void aCoroutineInsideADroppedFutureOrOptional() {
        assertAsMarked("""
                void lose(ExecutorService pool, CompletableFuture<String> stage, Optional<String> name,
                    CompletableFuture<Coroutine<?>> held) {
                  pool.submit(() -> later(1)); // WARNING: [dropped-coroutine] ... dropped with the call's result
                  stage.thenApply(Demo::later); // WARNING: [dropped-coroutine]
                  name.map(Demo::later); // WARNING: [dropped-coroutine]
                  pool.submit(() -> run(later(1)));
                  held.whenComplete((work, failure) -> createTask(work));
                  createTask(name.map(Demo::later).orElseThrow());
                }
                """);
    }

    @Test
    void aDroppedGenerator() {
        assertAsMarked("""
                @Async AsyncIterator<Integer> rows(boolean early) {
                  if (early) end(); // WARNING: [dropped-generator] end() doesn't end the generator
                  return end();
                }
                dev.fermata.sync.AsyncQueue<String> queue() { return null; }
                void lose(List<Boolean> flags, List<AsyncIterator<Integer>> held) {
                  rows(true); // WARNING: [dropped-generator] ... awaitEach ... @SuppressWarnings("dropped-generator")
                  flags.forEach(this::rows); // WARNING: [dropped-generator]
                  flags.forEach(flag -> rows(flag)); // WARNING: [dropped-generator]
                  var never = rows(true); // WARNING: [dropped-generator] never is never read
                  held.remove(0);
                  queue();
                }
                """);
    }

    @Test
    void aLocalThatIsNeverRead() {
        assertAsMarked("""
                Coroutine<?> field = later(1);
                @Async Coroutine<Void> lose(boolean flag, List<Coroutine<?>> held) {
                  var pending = later(1); // WARNING: [dropped-coroutine] pending is never read ... name the variable unused
                  Object wide = flag ? null : (Object) later(1); // WARNING: wide is never read
                  Awaitable<?> assigned;
                  assigned = later(1); // WARNING: assigned is never read
                  var unusedly = later(1); // WARNING: unusedly is never read
                  var read = later(1);
                  var captured = later(1);
                  Coroutine<?> inPassing;
                  await(inPassing = later(1));
                  await(read);
                  createTask(() -> captured);
                  var removed = held.remove(0);
                  var task = createTask(later(1));
                  var finished = result(1);
                  field = later(2);
                  return done();
                }
                """);
    }

    @Test
    void aDropOnPurpose() {
        assertAsMarked("""
                void named() {
                  var unused = later(1);
                  var unusedToo = later(1);
                  var ignored = later(1);
                  @SuppressWarnings("unused") var other = later(1);
                  @SuppressWarnings("dropped-coroutine") Coroutine<?> assigned;
                  assigned = later(1);
                  later(1); // ERROR: var unused =
                }
                @SuppressWarnings("dropped-coroutine")
                void suppressed(List<String> names, Supplier<AsyncIterator<?>> rows) {
                  later(1);
                  names.forEach(Demo::later);
                  createTask(async(() -> later(1)));
                  rows.get(); // WARNING: [dropped-generator]
                }
                """);
    }

    @Test
    void aGenericMethodThatHandsOneBackDropsNothing() {
        assertAsMarked("""
                static <T> T checkNotNull(T value, Object... message) { return value; }
                static <T> T check(T value, Predicate<? super T> test) { return value; }
                static <T> T addTo(List<? super T> list, T value) { return value; }
                static <T> T first(Iterable<? extends T> all) { return null; }
                <C extends Coroutine<?>> C track(C work) { return work; }
                static class Pile<T> { T pop() { return null; } }
                void keep(Coroutine<?> work, List<Coroutine<?>> all, Pile<Coroutine<?>> pile, Optional<Coroutine<?>> maybe,
                    java.util.concurrent.atomic.AtomicReference<Coroutine<?>> slot) {
                  checkNotNull(work);
                  check(work, each -> true);
                  addTo(all, later(1));
                  first(all);
                  track(later(1));
                  pile.pop();
                  maybe.orElseThrow();
                  slot.getAndSet(later(1));
                  all.iterator().next();
                  all.forEach(this::track);
                }
                """);
    }

    @Test
    void aGenericMethodThatMakesOneStillDropsIt() {
        assertAsMarked("""
                static <T> T checkNotNull(T value) { return value; }
                static <T> T retry(Callable<? extends T> call) { return null; }
                static <T> T create(Class<T> type) { return null; }
                static class Fresh<T> implements Supplier<T> { public T get() { return null; } }
                abstract static class Factory<T> { abstract T make(); }
                void lose(Function<String, Coroutine<?>> function, Fresh<Coroutine<?>> fresh, Factory<Coroutine<?>> factory,
                    Optional<Coroutine<?>> maybe, CompletableFuture<Coroutine<?>> stage) {
                  function.apply("a"); // ERROR: dropped
                  retry(() -> later(1)); // ERROR: dropped
                  create(Coroutine.class); // ERROR: dropped
                  fresh.get(); // ERROR: dropped
                  factory.make(); // ERROR: dropped
                  maybe.orElseGet(() -> later(1)); // ERROR: dropped
                  stage.join(); // ERROR: dropped
                  run(later(later(1))); // ERROR: dropped
                  createTask(async(() -> checkNotNull(later(1)))); // ERROR: would never run
                  checkNotNull(later(1)); // WARNING: [dropped-coroutine]
                  Objects.requireNonNull(checkNotNull(later(1))); // WARNING: [dropped-coroutine]
                }
                """);
    }

    @Test
    void aCallThatATestExpectsToThrowIsNoDrop() {
        assertAsMarked("""
                void test() {
                  org.junit.jupiter.api.Assertions.assertThrows(NullPointerException.class, () -> sleep(null));
                  org.junit.jupiter.api.Assertions.assertThrows(NullPointerException.class, () -> { sleep(null); });
                  org.junit.jupiter.api.Assertions.assertAll(() -> sleep(1)); // WARNING: [dropped-coroutine]
                }
                """);
    }
}
