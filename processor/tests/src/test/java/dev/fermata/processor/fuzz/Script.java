package dev.fermata.processor.fuzz;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** The fields, methods and types that generated programs use. Most leave a mark in the trace. */
public abstract class Script extends Oddities {
    public static long total;
    private static Trace trace;

    public int n = 3;
    public String s = "s";
    public Cell cell = new Cell(4);
    public int[] row = {5, 6, 7};
    public Integer maybe = 2;

    public enum Color {
        RED,
        GREEN,
        BLUE
    }

    public interface Marker {}

    public sealed interface Shape {}

    /** Accessors have no effects, since Java leaves open how often a pattern switch calls them. */
    public record Dot(int x) implements Shape {}

    public record Pair(Shape first, Object second) implements Shape {}

    public static final class Boom extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Boom(int id) {
            super(String.valueOf(id));
        }
    }

    public static final class Checked extends Exception {
        private static final long serialVersionUID = 1L;

        public Checked(int id) {
            super(String.valueOf(id));
        }
    }

    public record Resource(int id, boolean fails) implements AutoCloseable {
        @Override
        public void close() {
            say("close", id);
            if (fails) {
                throw new Boom(id);
            }
        }
    }

    /** Runs the program to its end, and says how it ended. */
    public abstract Coroutine<Void> drive();

    static void begin(Trace next) {
        trace = next;
        total = 0;
    }

    /** Runs the closures that the program left behind, and says the fields. */
    final void end() {
        for (Runnable next = trace.deferred.poll(); next != null; next = trace.deferred.poll()) {
            try {
                next.run();
            } catch (Exception | AssertionError e) {
                say(e);
            }
        }
        say(n, s, cell, row, maybe, total);
    }

    public static Plan.Fate nextFate() {
        return trace.nextFate();
    }

    public static boolean again(int loop) {
        return trace.again(loop);
    }

    public static void defer(Runnable closure) {
        trace.deferred.add(closure);
    }

    public static void say(Object first, Object... rest) {
        StringJoiner line = new StringJoiner(" ").add(show(first));
        for (Object value : rest == null ? new Object[] {null} : rest) {
            line.add(show(value));
        }
        trace.events.add(line.toString());
    }

    /** The value and its type, without what differs between runs: identities, and the JVM's names for variables. */
    public static String show(Object value) {
        if (value instanceof Throwable thrown) {
            boolean isOurs = thrown instanceof Boom || thrown instanceof Checked || thrown instanceof AssertionError;
            return thrown.getClass().getSimpleName()
                    + (isOurs ? ":" + thrown.getMessage() : "")
                    + Arrays.stream(thrown.getSuppressed()).map(Script::show).toList();
        } else if (value instanceof int[] ints) {
            return Arrays.toString(ints);
        } else if (value instanceof Number || value instanceof Character) {
            return value.getClass().getSimpleName() + ":" + value;
        }
        boolean prints = value == null
                || value instanceof CharSequence
                || value instanceof Boolean
                || value instanceof Color
                || value instanceof Record
                || value instanceof Cell;
        return prints ? String.valueOf(value) : "an object";
    }

    /**
     * Keeps a pending failure in blocking code. Each cancel is new there, so it can't hold the pending failure already.
     */
    public static CancelledError interrupted(CancelledError cancel, Throwable pending) {
        if (pending instanceof CancelledError) {
            Arrays.stream(pending.getSuppressed()).forEach(cancel::addSuppressed);
        } else if (pending != null) {
            cancel.addSuppressed(pending);
        }
        return cancel;
    }

    public static <T> T now(T value) {
        say("now", value);
        return value;
    }

    public static <T> T call(Supplier<T> supplier) {
        return supplier.get();
    }

    public static <T> T second(Object first, T second) {
        say("first", first);
        return second;
    }

    public static <T> T nullUnless(boolean condition, T value) {
        return condition ? value : null;
    }

    public static Object object(Object value) {
        return value;
    }

    public static Integer boxed(int value) {
        return value;
    }

    public static String word() {
        return now("word");
    }

    public static int[] ints(int... values) {
        return values;
    }

    public static int sum(int... values) {
        say("sum", values);
        return Arrays.stream(values).sum();
    }

    public static Shape dot(int x) {
        return new Dot(x);
    }

    public static Shape pair(Shape first, Object second) {
        return new Pair(first, second);
    }

    public static List<? extends Cell> wildcard(Cell cell) {
        return Arrays.asList(cell, new Cell(9));
    }

    public static <T> Iterable<T> traced(T first, T second) {
        return () -> new Iterator<>() {
            private final Iterator<T> rest = now(Arrays.asList(first, second).iterator());

            @Override
            public boolean hasNext() {
                return now(rest.hasNext());
            }

            @Override
            public T next() {
                return now(rest.next());
            }
        };
    }

    public static Resource open(int id, boolean failsToClose) {
        return now(new Resource(id, failsToClose));
    }

    public static Resource openOrNull(boolean opens) {
        return opens ? open(0, false) : null;
    }

    public static String overloaded(int value) {
        return now("int " + value);
    }

    public static String overloaded(double value) {
        return now("double " + value);
    }

    public static String overloaded(Integer value) {
        return now("Integer " + value);
    }

    public static String overloaded(Object value) {
        return now("Object " + show(value));
    }

    public static String overloaded(Object first, Object second) {
        return now("two " + show(first) + show(second));
    }

    public static String overloaded(Object first, Object second, Object... rest) {
        return now("many " + show(first) + show(second) + show(rest[0]));
    }
}
