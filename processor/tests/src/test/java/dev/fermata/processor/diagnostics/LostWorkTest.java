package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class LostWorkTest {
    @Test
    void workThatABlockReturns() {
        assertAsMarked(UserFile.withMembers("""
                static Box<String> save() { return null; }
                static Feed<String> feed() { return null; }
                static AsyncIterator<String> rows() { return null; }
                void lose(boolean flag, Map<String, Box<String>> held, Box<String> given) {
                  createTask(async(() -> save())); // WARNING: [dropped-coroutine] ... run this Box ... await(...)
                  createTask(async(() -> feed())); // WARNING: [dropped-generator] ... awaitEach(iterate(...))
                  createTask(async(() -> rows())); // WARNING: [dropped-generator]
                  createTask(async(() -> flag ? null : save())); // WARNING: [dropped-coroutine]
                  createTask(async(() -> { var work = later(1); return work; })); // WARNING: run this coroutine
                  createTask(async(() -> { var box = save(); Boxes.await(box); return box; }));
                  createTask(async(() -> Boxes.await(save())));
                  createTask(async(() -> held.get("a")));
                  createTask(async(() -> createTask(later(1))));
                }
                """).withAdapters());
    }

    @Test
    void workThatOnlyBecomesText() {
        assertAsMarked(UserFile.withMembers("""
                static Box<String> name() { return null; }
                String plain() { return "a" + name(); }
                @Async Coroutine<Void> lose(String text, StringBuilder all, Coroutine<?> given) {
                  text = "Hello " + later(1); // WARNING: [dropped-coroutine] ... only becomes text ... await(...)
                  text = (name()) + "!"; // WARNING: This Box only becomes text
                  text += later(1); // WARNING: only becomes text
                  all.append(later(1)); // WARNING: only becomes text
                  System.out.println(later(1)); // WARNING: only becomes text
                  text = "%s %s".formatted(1, later(1)); // WARNING: only becomes text
                  var shown = later(1);
                  text = "a" + shown; // WARNING: only becomes text
                  var logged = later(1);
                  text = "starting " + logged + given + createTask(later(1)) + await(later(1));
                  await(logged);
                  return done();
                }
                """).withAdapters());
    }

    @Test
    void workThatIsOverwrittenUnread() {
        assertAsMarked("""
                @Async Coroutine<Void> lose(boolean flag, List<String> names) {
                  var first = later("a"); // WARNING: [dropped-coroutine] first is overwritten before it is read
                  await(sleep(0));
                  first = later("b");
                  await(first);
                  var both = later("a"); // WARNING: both is overwritten
                  if (flag) { both = later("b"); } else both = later("c");
                  await(both);
                  Coroutine<String> last = result("");
                  for (String name : names) {
                    last = later(name); // WARNING: last is overwritten
                  }
                  await(last);
                  if (flag) last = later("a"); // WARNING: last is overwritten
                  last = later("b");
                  await(last);
                  return done();
                }
                """);
    }

    @Test
    void workThatMayBeReadIsNotOverwritten() {
        assertAsMarked("""
                @Async Coroutine<Void> keep(boolean flag, List<String> names) {
                  var work = later("default");
                  if (flag) work = later("other");
                  work = waitFor(work, 1);
                  await(work);
                  for (String name : names) {
                    if (name.isEmpty()) work = later(name);
                  }
                  for (String name : names) {
                    await(work);
                    work = later(name);
                  }
                  for (String name : names) {
                    work = later(name);
                    if (flag) break;
                  }
                  await(work);
                  try {
                    work = later("fallback");
                    names.get(0);
                    work = later("best");
                  } catch (RuntimeException none) {
                  }
                  await(work);
                  switch (names.size()) {
                    case 0: work = later("a"); break;
                    default: work = later("b");
                  }
                  await(work);
                  return done();
                }
                """);
    }

    @Test
    void aCoroutineThatAMapMakesAndNobodyTakes() {
        assertAsMarked("""
                @Async Coroutine<Void> lose(List<String> names, CompletableFuture<String> stage, Optional<String> name) {
                  names.stream().map(Demo::later).toList(); // WARNING: [dropped-coroutine] map doesn't run ... gather
                  long count = names.stream().map(each -> later(each)).limit(2).count(); // WARNING: map doesn't run
                  var all = names.stream().map(Demo::later).collect(java.util.stream.Collectors.toList()); // WARNING: map
                  names.stream().map(Demo::later).forEach(System.out::println); // WARNING: map doesn't run
                  stage.thenApply(Demo::later).thenRun(() -> {}); // WARNING: thenApply doesn't run ... thenCompose
                  boolean any = name.map(Demo::later).isPresent(); // WARNING: map doesn't run
                  names.stream().map(Demo::later).forEach(Asyncio::createTask);
                  names.stream().map(Demo::later).forEach(work -> createTask(work));
                  await(gather(names.stream().map(Demo::later).toList()));
                  await(name.map(Demo::later).orElseThrow());
                  Coroutine<String> inner = await(stage.thenApply(Demo::later));
                  await(inner);
                  for (var work : names.stream().map(Demo::later).toList()) await(work);
                  Object[] kept = names.stream().map(Demo::later).toArray();
                  return done();
                }
                CompletableFuture<?> hidden(CompletableFuture<String> stage) {
                  return stage.thenApply(Demo::later); // WARNING: thenApply doesn't run
                }
                CompletableFuture<Coroutine<String>> declared(CompletableFuture<String> stage) {
                  return stage.thenApply(Demo::later);
                }
                """);
    }

    @Test
    void aReturnedFailureThatItsOwnCatchTakes() {
        assertAsMarked("""
                static CompletableFuture<String> error(Throwable failure) { return CompletableFuture.completedFuture(""); }
                @Async CompletableFuture<String> find(int kind) {
                  try {
                    if (kind == 0) return CompletableFuture.failedFuture(new IllegalStateException()); // WARNING: [caught-return] ... Move the return
                    if (kind == 1) return CompletableFuture.failedFuture(new java.io.IOException());
                    if (kind == 2) return error(new IllegalStateException());
                    return find(0);
                  } catch (IllegalStateException | IllegalArgumentException e) {
                    return CompletableFuture.failedFuture(e);
                  }
                }
                @Async Coroutine<String> own() {
                  try {
                    try {
                      return failed(new IllegalStateException()); // WARNING: [caught-return]
                    } finally {
                    }
                  } catch (Exception e) {
                    return result("");
                  }
                }
                """);
    }

    @Test
    void manySecondsWrittenAsAWholeNumber() {
        assertAsMarked("""
                static final int HOUR = 3600;
                static void after(double other) {}
                @Async Coroutine<Void> waits(boolean flag) {
                  await(sleep(100)); // WARNING: [long-seconds] This is 100 seconds ... Duration.ofMillis(100) ... 100.0
                  await(waitFor(later(1), (2_000L))); // WARNING: This is 2000 seconds
                  try (var limit = Timeout.after(flag ? 1 : 500)) { // WARNING: This is 500 seconds
                    await(gather(sleep(99), sleep(500.0), sleep(HOUR), sleep(60 * 60), sleepMs(500)));
                  }
                  after(500);
                  await(sleep(java.time.Duration.ZERO.toMillis())); // WARNING: [long-seconds] ... Pass a Duration
                  return done();
                }
                Coroutine<Void> plain() { return sleep(250); } // WARNING: [long-seconds]
                @SuppressWarnings("long-seconds") Coroutine<Void> meant() { return sleep(250); }
                """);
    }
}
