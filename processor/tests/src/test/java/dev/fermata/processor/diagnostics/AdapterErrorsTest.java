package dev.fermata.processor.diagnostics;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;

/**
 * Errors and warnings for adapters and adapted types.
 *
 * @see "Semantics: Mistakes show at compile time"
 * @see "Semantics: Any type can have an adapter"
 */
final class AdapterErrorsTest {
    @Test
    void aMissingArtifactIsNamedOnce() {
        assertAsMarked("""
                @Async reactor.core.publisher.Mono<String> mono() { return null; } // ERROR: Mono ... dev.fermata:fermata-reactor
                @Async reactor.core.publisher.Flux<String> flux() { emit(""); return null; } // ERROR: dev.fermata:fermata-reactor
                @Async io.vertx.core.Future<String> future() { await(sleep(0)); return null; } // ERROR: dev.fermata:fermata-vertx
                @Async io.smallrye.mutiny.Uni<String> uni() { return null; } // ERROR: dev.fermata:fermata-mutiny
                @Async io.smallrye.mutiny.Multi<String> multi() { return null; } // ERROR: dev.fermata:fermata-mutiny
                @Async Optional<String> other() { return null; } // ERROR: must return ... @ReturnAdapter
                """);
    }

    @Test
    void onlyTheAdaptersOwnTypeCanBeReturned() {
        assertAsMarked("""
                interface Sub<T> extends Box<List<T>> {}
                @Async Sub<String> sub() { return null; } // ERROR: not a subtype ... Box<java.util.List<java.lang.String>>
                @Async SubmissionPublisher<String> flow() { return null; } // ERROR: not a subtype ... Flow.Publisher
                @Async <B extends Box<String>> B variable() { return null; } // ERROR: must return
                public record Pair<A, B>() {}
                @ReturnAdapter(via = "open") public static <T extends Number> Pair<String, T> pair(Coroutine<T> body) { return null; }
                public static <T extends Number> Coroutine<T> open(Pair<String, T> pair) { return null; }
                @Async Pair<String, Integer> fits() { return null; }
                @Async Pair<Long, Integer> fixed() { return null; } // ERROR: Demo.pair can't make
                @Async Pair<String, String> bounded() { return null; } // ERROR: Demo.pair can't make
                @Async Pair<?, ?> wider() { return null; }
                """);
    }

    @Test
    void malformedAwaitAdapters() {
        assertAsMarked("""
                record Own<T>() {}
                static <T> Coroutine<T> open(Own<T> own) { return null; }
                static <T> Coroutine<String> wrongValue(Own<T> own) { return null; }
                static <T> T noCoroutine(Own<T> own) { return null; }
                <T> Coroutine<T> notStatic(Own<T> own) { return null; }
                @AwaitAdapter(via = "open") static <T> T good(Own<T> own) { return null; }
                @AwaitAdapter(via = "open") <T> T instance(Own<T> own) { return null; } // ERROR: must be static
                @AwaitAdapter(via = "open") static <T> T none() { return null; } // ERROR: take the value to await
                @AwaitAdapter(via = "open") static <T> T two(Own<T> own, int n) { return null; } // ERROR: at most a Class<X>
                @AwaitAdapter(via = "open") static String many(String... all) { return null; } // ERROR: take the value
                @AwaitAdapter(via = "open") static int primitive(Own<Integer> own) { return 0; } // ERROR: reference type
                @AwaitAdapter(via = "typo") static <T> T a(Own<T> own) { return null; } // ERROR: static Coroutine<T> typo(Demo.Own<T>)
                @AwaitAdapter(via = "wrongValue") static <T> T b(Own<T> own) { return null; } // ERROR: via must name
                @AwaitAdapter(via = "noCoroutine") static <T> T c(Own<T> own) { return null; } // ERROR: via must name
                @AwaitAdapter(via = "notStatic") static <T> T d(Own<T> own) { return null; } // ERROR: via must name
                @AwaitAdapter(via = "open") public static <T> T e(Own<T> own) { return null; } // ERROR: as visible
                @AwaitAdapter(via = "open") static String f(int n) { return null; } // ERROR: via must name
                @Async Coroutine<Void> user() {
                  none(); // ERROR: The adapter Demo.none can't be used
                  return done();
                }
                """);
    }

    @Test
    void malformedReturnAdapters() {
        assertAsMarked("""
                public record Own<T>() {}
                public static <T> Coroutine<T> open(Own<T> own) { return null; }
                @ReturnAdapter(via = "open") static <T> Own<T> hidden(Coroutine<T> body) { return null; } // ERROR: public and static
                @ReturnAdapter(via = "open") public <T> Own<T> instance(Coroutine<T> body) { return null; } // ERROR: public and static
                static class Inner {
                  @ReturnAdapter(via = "open") public static <T> Own<T> a(Coroutine<T> body) { return null; } // ERROR: in a public class
                }
                @ReturnAdapter(via = "open") public static <T> T[] array(Coroutine<T> body) { return null; } // ERROR: a class or an interface
                @ReturnAdapter(via = "open") public static void nothing(Coroutine<Void> body) {} // ERROR: a class or an interface
                @ReturnAdapter(via = "open") public static <T> CompletableFuture<T> known(Coroutine<T> body) { return null; } // ERROR: without it
                @ReturnAdapter(via = "open") public static <T> Own<T> none() { return null; } // ERROR: one parameter
                @ReturnAdapter(via = "open") public static <T> Own<T> supplied(Supplier<Coroutine<T>> body) { return null; } // ERROR: Callable of either
                @ReturnAdapter(via = "open") public static <T> Own<T> raw(Coroutine body) { return null; } // ERROR: Coroutine<T>
                @ReturnAdapter(via = "open") public static <T> Own<T> listed(Coroutine<List<T>> body) { return null; } // ERROR: a fixed type
                @ReturnAdapter(via = "open") public static <T> Own<T> throwing(Coroutine<T> body) throws Exception { return null; } // ERROR: throws clause
                @ReturnAdapter(via = "open") public static <T> Own<T> twice(Coroutine<T> body) { return null; } // ERROR: share its name
                public static void twice(String other) {}
                @ReturnAdapter(via = "open") public static <T> Own<T> stream(AsyncIterator<T> body) { return null; } // ERROR: AsyncIterator<T> open(
                @ReturnAdapter(via = "typo") public static <T> Optional<T> lost(Coroutine<T> body) { return null; } // ERROR: via must name
                @Async Optional<String> user() { return null; } // ERROR: The adapter Demo.lost can't be used
                """);
    }

    @Test
    void aTypeHasOneReturnAdapter() {
        assertAsMarked("""
                public static <T> Coroutine<T> open(Box<T> box) { return null; }
                @ReturnAdapter(via = "open") public static <T> Box<T> second(Coroutine<T> body) { return null; } // ERROR: more than one
                @Async Box<String> user() { return null; } // ERROR: Demo.second and dev.fermata.processor.fixture.Boxes.box
                """);
    }

    @Test
    void placement() {
        assertAsMarked("""
                void plain(Box<String> box) { await(box); } // ERROR: only allowed in async code
                @Async Box<String> boxed(Box<String> box, List<Box<String>> all) {
                  all.forEach(each -> await(each)); // ERROR: plain lambda
                  all.forEach(Boxes::await); // ERROR: await can't be a method reference
                  emit("item"); // ERROR: directly in a generator
                  synchronized (this) { await(box); } // ERROR: synchronized
                  synchronized (this) { return box; } // ERROR: This return, which awaits
                }
                @Async synchronized Box<String> locked() { return null; } // ERROR: can't be synchronized
                @Async Feed<String> feed(Feed<String> rest) {
                  emit(1); // ERROR: can only emit java.lang.String
                  try (var limit = Timeout.after(1)) {
                    emit("item"); // ERROR: inside a Timeout
                    return rest; // ERROR: inside a Timeout
                  }
                }
                @Async Flow.Publisher<String> flow() {
                  try (var limit = Timeout.after(1)) { return endFlow(); }
                }
                """);
    }

    @Test
    void theWarningsOfAsyncCode() {
        assertAsMarked("""
                @Async Box<String> boxed(Box<String> box, java.util.concurrent.locks.Lock lock) throws Exception {
                  Thread.sleep(1); // WARNING: [blocking-call]
                  try { await(box); } catch (Throwable e) {} // WARNING: [swallowed-cancellation]
                  lock.lock();
                  try { await(box); } finally { lock.unlock(); } // WARNING: [lock-across-await]
                  return box;
                }
                """);
    }

    @Test
    void aColdValueThatIsDropped() {
        assertAsMarked("""
                @Async Box<Void> save(String text) { return Box.of(null); }
                @Async Job<Void> start() { return job(done()); }
                @Async Flow.Publisher<String> flow() {
                  endFlow(); // WARNING: endFlow() doesn't end the generator
                  return endFlow();
                }
                void plain(List<String> all) {
                  save("x"); // WARNING: [dropped-coroutine] This Box is dropped
                  flow(); // WARNING: [dropped-generator] This Publisher is dropped ... awaitEach(iterate(...))
                  all.forEach(this::save); // WARNING: its Box is dropped
                  Box.of("not Fermata's business");
                  start();
                }
                @Async Box<Void> inAsyncCode(List<String> all, Map<String, Box<Void>> kept, Demo mock) {
                  Box.of("x"); // WARNING: This Box is dropped
                  all.forEach(each -> Box.of(each)); // WARNING: its Box is dropped
                  Box<Void> forgotten = save("x"); // WARNING: forgotten is never read
                  from(save("x")); // ERROR: This coroutine is dropped
                  var unused = save("x");
                  kept.put("key", save("x"));
                  org.mockito.Mockito.verify(mock).save("x");
                  start();
                  await(save("x"));
                  return save("x");
                }
                """);
    }

    @Test
    void generatedCodeAddsNoLint() {
        Messages.assertAsMarked(UserFile.withMembers("""
                @Async Box<? extends Number> boxed(Box<Integer> box, int n) {
                  n += await(box);
                  return n > 0 ? box : Box.of(2.5);
                }
                @Async Flow.Publisher<List<String>> flow(Job<String> job) {
                  emit(List.of(await(job)));
                  return flow(job);
                }
                """).withAdapters(), "-Xlint:all");
    }

    private static void assertAsMarked(String members) {
        Messages.assertAsMarked(UserFile.withMembers(members).withAdapters());
    }

    @Test
    void aBuilderMustFitItsTypeAndTakeALambdaInPlace() {
        Messages.assertAsMarked(UserFile.withMembers("""
                @AsyncBuilder <T> Box<T> notStatic(Callable<T> lambda) { return null; } // ERROR: must be static
                @AsyncBuilder static <T> Box<T> supplied(Supplier<T> lambda) { return null; } // ERROR: Callable<T> or Block
                @AsyncBuilder static <T> List<T> list(Callable<T> lambda) { return null; } // ERROR: must return
                @AsyncBuilder static <T> Feed<T> stream(Callable<T> lambda) { return null; } // ERROR: must return
                @AsyncBuilder static Box<String> other(Block lambda) { return null; } // ERROR: must hold ... Void
                Object uses(Callable<String> stored, Boxes instance) {
                  Object unusedA = list(() -> 1); // ERROR: Demo.list can't be used
                  Object unusedB = asyncBox(stored); // ERROR: Write asyncBox(() -> ...)
                  Object unusedC = instance.asyncBox(() -> 1); // ERROR: Call it on its class
                  Function<Callable<String>, Box<String>> d = Boxes::asyncBox; // ERROR: can't be a method reference
                  Object unusedE = asyncBox(() -> later(1)); // ERROR: returns plain values
                  Object unusedF = asyncBox(() -> Box.of(1)); // WARNING: doesn't run this Box
                  asyncBox(() -> 1); // WARNING: This Box is dropped
                  asyncStage(() -> 1);
                  return (Supplier<Box<Integer>>) () -> Box.of(await(later(1))); // ERROR: Boxes.asyncBox(() -> ...)
                }
                @Async Coroutine<String> afterATimeout(CompletableFuture<String> future) {
                  try {
                    await(future, java.time.Duration.ZERO);
                  } catch (TimeoutError e) {
                    System.out.println("late");
                  }
                  return result(future.join()); // WARNING: [blocking-call]
                }
                """).withAdapters());
    }
}
