package dev.fermata.processor.fuzz;

import dev.fermata.Asyncio;
import dev.fermata.Loop;
import dev.fermata.processor.harness.Blocking;
import java.util.List;
import java.util.function.Supplier;
import javax.annotation.processing.Processor;

/** One of the two ways to build and run a program. */
record Side(boolean isBlocking, Supplier<List<Processor>> processors) {
    static final Side BLOCKING = new Side(true, List::of);

    /** The async code that all programs share. */
    static final String BASE = """
            public abstract class Base extends Script {
              public abstract Coroutine<String> probe(int p, String q) throws Exception;

              @Async @SuppressWarnings("swallowed-cancellation") public Coroutine<Void> drive() {
                try { say("returned", await(probe(1, "q"))); } catch (Throwable e) { say("threw", e); }
                return done();
              }

              @Async public static <T> Coroutine<T> later(T value) {
                say("await", value);
                Plan.Fate fate = nextFate();
                if (fate == Plan.Fate.IS_CANCELLED) {
                  Task<?> canceller = Asyncio.createTask(cancel(Asyncio.currentTask()));
                  try { await(Asyncio.sleep(60)); } finally { canceller.cancel(); }
                }
                if (fate != Plan.Fate.FINISHES_AT_ONCE && fate != Plan.Fate.FAILS_AT_ONCE) await(Asyncio.sleep(0));
                if (fate == Plan.Fate.FAILS_AT_ONCE || fate == Plan.Fate.FAILS_AFTER_SUSPENDING) throw new Boom(-1);
                return result(value);
              }

              @Async public static <T> Coroutine<T> relayed(T value) { return later(value); }

              public record AsyncResource(boolean fails) implements AsyncCloseable {
                @Async @SuppressWarnings("swallowed-cancellation") public Coroutine<Void> closeAsync(Throwable failure) {
                  try {
                    if (await(later(fails))) throw new Boom(-2);
                  } catch (Throwable e) {
                    if (failure == null) throw e;
                    failure.addSuppressed(e);
                  }
                  return done();
                }
                // Blocking Java calls this, and suppresses what it throws just as closeAsync does.
                public void close() { run(closeAsync(null)); }
              }

              // Cleanup yields only to a second cancel.
              @Async static Coroutine<Void> cancel(Task<?> task) {
                while (task.cancel()) await(Asyncio.sleep(1));
                return done();
              }
            }
            """;

    /** Puts a class in a package. All that is added goes on its first line, so that line numbers stay. */
    String file(String packageName, String type) {
        return "package " + packageName + "; import static " + (isBlocking ? Blocking.class : Asyncio.class).getName()
                + ".*; import base.Base; import dev.fermata.*; import dev.fermata.annotations.Async;"
                + " import dev.fermata.processor.fuzz.*; import java.util.*; import java.util.function.*;"
                + " @SuppressWarnings(\"swallowed-cancellation\") "
                + (isBlocking ? keepingFailures(withoutAwaitEach(type)) : type);
    }

    /** Java's own {@code finally} still decides what is thrown. A cancel that leaves one only gains what it replaced. */
    private static String keepingFailures(String code) {
        return code.replaceAll("/\\*try(\\d+)\\*/", "{ Throwable pending$1 = null; try { ")
                .replaceAll(
                        "/\\*finally(\\d+)\\*/finally",
                        "finally {} } catch (Throwable t$1) { pending$1 = t$1; throw t$1; } finally { try")
                .replaceAll(
                        "/\\*end(\\d+)\\*/", " catch (CancelledError t$1) { throw interrupted(t$1, pending$1); } } }");
    }

    private static String withoutAwaitEach(String code) {
        return code.replaceAll("/\\*<(\\d+)\\*/", "{ Pulled pulled$1 = new Pulled(); Throwable left$1 = null; try {")
                .replaceAll("/\\*(\\d+):\\*/awaitEach\\(", "pulled$1.of(String.class, () -> ")
                .replaceAll(
                        "/\\*(\\d+)>\\*/",
                        "} catch (Throwable e$1) { left$1 = e$1; throw e$1; } finally { pulled$1.stop(left$1); } }")
                .replace("emit(", "Pulled.emit(")
                .replace("return end()", "return Asyncio.end()");
    }

    /** One at a time, since programs keep their trace in a static field. */
    Trace run(Class<?> program, Plan plan) throws ReflectiveOperationException {
        synchronized (Side.class) {
            return runAlone(program, plan);
        }
    }

    private Trace runAlone(Class<?> program, Plan plan) throws ReflectiveOperationException {
        Trace trace = new Trace(plan, isBlocking);
        Script.begin(trace);
        Script script = (Script) program.getConstructor().newInstance();
        if (isBlocking) {
            Blocking.await(script.drive());
        } else {
            Loop loop = Loop.withVirtualTime();
            // Failures during a generator's stop are reported, which blocking Java has no way to do.
            loop.setExceptionHandler((unused, context) -> {});
            loop.run(script.drive());
        }
        script.end();
        return trace;
    }
}
