package dev.fermata.processor.diagnostics;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;
import static dev.fermata.processor.diagnostics.Messages.assertJavacsOwn;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class ErrorsTest {
    @Test
    void awaitOutsideAsyncCode() {
        assertAsMarked("""
                int field = await(later(1)); // ERROR: await is only allowed in async code ... Mark the method @Async
                static { await(later(1)); } // ERROR: only allowed in async code ... async(() -> ...)
                Demo() { Asyncio.await(later(1)); } // ERROR: only allowed in async code ... run(...)
                Coroutine<Integer> unmarked() {
                  return result(1
                      + await(later(1), RuntimeException.class)); // ERROR: only allowed in async code
                }
                """);
    }

    @Test
    void aPlainLambdaOrNestedClassIsOutsideAsyncCode() {
        assertAsMarked("""
                @Async Coroutine<Void> each(List<String> names) {
                  names.forEach(name -> await(later(name))); // ERROR: await can't be in a plain lambda ... for loop
                  Runnable anonymous = new Runnable() {
                    int field = await(later(1)); // ERROR: only allowed in async code
                    public void run() { await(later(1)); } // ERROR: only allowed in async code
                  };
                  class Local { { await(later(1)); } } // ERROR: only allowed in async code
                  new Thread(await(later("an argument is inside"))) {};
                  Supplier<Coroutine<Integer>> fine = () -> async(() -> await(later(1)));
                  createTask(() -> later(await(later(1)))); // ERROR: plain lambda
                  return done();
                }
                """);
    }

    @Test
    void awaitUnderSynchronized() {
        assertAsMarked("""
                @Async Coroutine<Integer> locked(boolean early) {
                  synchronized (await(later(this))) {
                    await(later(1)); // ERROR: await can't be inside a synchronized block ... Move it out
                    synchronized (await(later(this))) {} // ERROR: synchronized block
                    createTask(async(() -> await(later("runs after the block"))));
                    if (early) return result(1);
                    return later(2); // ERROR: This return, which awaits ... synchronized block
                  }
                }
                synchronized Coroutine<Integer> handsOn() { return async(() -> await(later(1))); }
                """);
    }

    @Test
    void aMethodReferenceToAwaitOrAsync() {
        assertAsMarked("""
                @Async Coroutine<Void> all(List<Coroutine<Void>> work) {
                  work.forEach(Asyncio::await); // ERROR: await can't be a method reference ... for loop
                  Function<Block, Coroutine<Void>> wrap = Asyncio::async; // ERROR: async can't be a method reference
                  Function<String, Coroutine<String>> fine = Asyncio::result;
                  return done();
                }
                """);
    }

    @Test
    void asyncOfAnythingButALambda() {
        assertAsMarked("""
                void wrap(Block block, boolean flag) {
                  createTask(async(block)); // ERROR: async takes a lambda ... Write async(() -> ...)
                  createTask(async((Block) System::gc)); // ERROR: async takes a lambda
                  createTask(async(flag ? block : () -> {})); // ERROR: async takes a lambda
                  createTask(async(new Block() { public void run() {} })); // ERROR: async takes a lambda
                  createTask(async((() -> { await(later(1)); })));
                }
                """);
    }

    @Test
    void asyncOnASynchronizedMethod() {
        assertAsMarked("""
                @Async
                synchronized Coroutine<Void> locked() { // ERROR: can't be synchronized ... synchronized blocks
                  await(later(1));
                  return done();
                }
                """);
    }

    @Test
    void anUnsupportedReturnTypeIsOneErrorWhateverTheBodyAwaits() {
        assertAsMarked("""
                @Async
                String text() { // ERROR: must return Coroutine<T> ... return result(x)
                  return await(later("x"));
                }
                @Async void nothing() { await(later(1)); } // ERROR: must return Coroutine<T> ... return done()
                @Async Task<Integer> task() { return createTask(later(1)); } // ERROR: must return Coroutine<T>
                @Async Awaitable<Integer> wide() { return later(1); } // ERROR: must return Coroutine<T>
                """);
    }

    @Test
    void aCoroutineDroppedAsAStatement() {
        assertAsMarked("""
                <C extends Coroutine<?>> void plain(Supplier<C> maker, int choice) {
                  later(1); // ERROR: This coroutine is dropped ... await(...) ... createTask(...)
                  maker.get(); // ERROR: dropped
                  async(() -> 1); // ERROR: dropped
                  for (;; sleep(1)) { // ERROR: dropped
                    switch (choice) {
                      case 1 -> later(1); // ERROR: dropped
                      default -> createTask(later(1));
                    }
                  }
                }
                @Async Coroutine<Void> inside(boolean early) {
                  sleep(1); // ERROR: dropped
                  await(later(later(1))); // ERROR: dropped
                  if (early) done(); // ERROR: done(...) doesn't end the method ... return
                  return done();
                }
                """);
    }

    @Test
    void aCoroutineDroppedAsTheValueOfAnAsyncLambda() {
        assertAsMarked("""
                void blocks(boolean flag) {
                  createTask(async(() -> later(1))); // ERROR: would never run ... await(...)
                  createTask(async(() -> result(1))); // ERROR: returns plain values ... without result(...)
                  createTask(async(() -> {
                    return (later(1)); // ERROR: would never run
                  }));
                  createTask(async(() -> flag
                      ? null
                      : later(1))); // ERROR: would never run
                  createTask(async(() -> switch (1) {
                    default -> { yield later(1); } // ERROR: would never run
                  }));
                  createTask(async(() -> createTask(later(1))));
                }
                """);
    }

    @Test
    void aContainerThatHandsBackWhatItHeldDropsNothing() {
        assertAsMarked("""
                void keep(Map<String, Coroutine<?>> map, ArrayList<Coroutine<?>> list, Coroutine<?> given) {
                  map.put("key", later(1));
                  map.computeIfAbsent("key", Demo::later);
                  list.set(0, later(1));
                  list.remove(0);
                  Objects.requireNonNull(given);
                  given = later(1);
                }
                """);
    }

    @Test
    void asyncOnAnAbstractMethodDoesNothing() {
        assertAsMarked("""
                interface Source { @Async Coroutine<String> read(); }
                abstract static class Base { @Async abstract Coroutine<String> read(); }
                static class Plain extends Base {
                  Coroutine<String> read() { return result(await(later("x"))); } // ERROR: only allowed in async code
                }
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XDcompilePolicy=bytodo", "-XDcompilePolicy=simple"})
    void allMisusesInAFileAreReportedInOneRun(String policy) {
        assertAsMarked(UserFile.withClasses("""
                class Sound { @Async Coroutine<Void> nap() { return sleep(1); } }
                class Demo extends Last {
                  void plain() { await(sleep(1)); } // ERROR: only allowed in async code
                  class Inner { @Async int number() { return 1; } } // ERROR: must return Coroutine<T>
                }
                interface Middle {
                  @Async default Coroutine<Void> nap() throws Exception {
                    sleep(1); // ERROR: dropped
                    Thread.sleep(1); // WARNING: [blocking-call]
                    return done();
                  }
                }
                class Last { Object field = await(sleep(1)); } // ERROR: only allowed in async code
                """), policy);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int wrong = await(later(\"text\"));",
                "await(missing());",
                "Missing value = await(later(null));",
                "int blank; await(later(blank));",
                "await(later(1)); throw new Exception();",
                "int changed = 0; changed++; await(async(() -> changed));",
                "await(later(1);",
                "await(async());"
            })
    void ordinaryCompileErrorsGetJavacsMessagesAndNothingMore(String statements) {
        UserFile file = UserFile.withMembers("""
                void misuse() { await(later(1)); }
                @Async Coroutine<Void> broken() {
                  %s
                  return done();
                }
                """.formatted(statements));
        assertThat(assertJavacsOwn(file)).isNotEmpty();
    }

    @Test
    void lookAlikesAreLeftAlone() {
        UserFile file = new UserFile("""
                import java.util.function.*;
                class Demo {
                  @interface Async {}
                  static class Coroutine<T> {}
                  static String log = "";
                  static String await(String text) { return log += text; }
                  static Coroutine<String> async(Supplier<String> body) { body.get(); return null; }
                  @Async static synchronized String probe() throws Exception {
                    UnaryOperator<String> reference = Demo::await;
                    async(() -> await("a"));
                    new java.util.concurrent.CountDownLatch(0).await();
                    return reference.apply("b");
                  }
                }
                """);
        assertAsMarked(file);
        assertThat(file.probe()).isEqualTo("ab");
    }

    @Test
    void aLookAlikeInsideAsyncCodeIsAnOrdinaryCall() {
        UserFile file = UserFile.withClasses("""
                class Demo {
                  static String await(String text) { return "await " + text; }
                  static String result(String text) { return "result " + text; }
                  @Async static Coroutine<String> both() {
                    return Asyncio.result(await(result("of ") + Asyncio.await(sleep(0))));
                  }
                  static Object probe() { return run(both()); }
                }
                """);
        assertThat(file.probe()).isEqualTo("await result of null");
    }
}
