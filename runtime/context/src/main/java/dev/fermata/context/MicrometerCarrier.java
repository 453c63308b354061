package dev.fermata.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The thread-locals in Micrometer's registry, which is read each time, so that later accessors count too.
 *
 * <p>An accessor wants {@code setValue} on the way into a step and {@code restore} on the way out, since some
 * open a scope in one and close it in the other. A carrier has only {@code install} for both. So each
 * way in adds a {@link Level} to the thread, and a snapshot from one of the levels below is the way out.
 */
final class MicrometerCarrier implements Library {
    /** The keys of Micrometer's own accessors for what has a {@link Library} to itself. */
    private static final Set<Object> CARRIED_ELSEWHERE = Set.of("cp.slf4j", "micrometer.observation");

    private static final String TRACING_ACCESSORS = "io.micrometer.tracing.";

    /** Ends the unwinding of an accessor that never becomes empty. */
    private static final int MOST_OPEN_SCOPES = 64;

    private static final List<ThreadLocalAccessor<?>> ACCESSORS =
            ContextRegistry.getInstance().getThreadLocalAccessors();
    private static final ThreadLocal<Level> LEVEL = ThreadLocal.withInitial(() -> new Level(null));

    private static final ClassValue<Boolean> KEEPS_SCOPES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> accessor) {
            try {
                return !accessor.getMethod("restore").getDeclaringClass().equals(ThreadLocalAccessor.class);
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException("Fermata needs Micrometer's context-propagation 1.0.6 or later", e);
            }
        }
    };

    private static final class Level {
        private final @Nullable Level below;

        /** The lowest, which stands for the thread. */
        private final Level ground;

        private boolean isLeft;

        Level(@Nullable Level below) {
            this.below = below;
            ground = below == null ? this : below.ground;
        }

        /** It doesn't search, since a step adds a level for each of the nested bodies that end in it. */
        boolean isAbove(Level other) {
            return other != this && other.ground == ground && !other.isLeft;
        }

        void leaveFor(Level lower) {
            for (Level level = this; level != null && level != lower; level = level.below) {
                level.isLeft = true;
            }
            LEVEL.set(lower);
        }
    }

    private record Entry(Object key, Object value) {}

    private record Snapshot(Level level, List<Entry> entries) {
        @Nullable
        Object valueOf(Object key) {
            for (Entry entry : entries) {
                if (entry.key.equals(key)) {
                    return entry.value;
                }
            }
            return null;
        }
    }

    /** Whether the tracer's own context is carried, and with it the spans and baggage of Micrometer Tracing. */
    private final boolean hasTracer;

    MicrometerCarrier(boolean hasTracer) {
        this.hasTracer = hasTracer;
    }

    @Override
    public Object capture() {
        List<Entry> entries = List.of();
        for (ThreadLocalAccessor<?> accessor : ACCESSORS) {
            Object value = isCarried(accessor) ? accessor.getValue() : null;
            if (value != null) {
                if (entries.isEmpty()) {
                    entries = new ArrayList<>(ACCESSORS.size());
                }
                entries.add(new Entry(accessor.key(), value));
            }
        }
        return new Snapshot(LEVEL.get(), entries);
    }

    @Override
    public void install(@Nullable Object captured) {
        Level level = LEVEL.get();
        Snapshot snapshot = captured == null ? new Snapshot(level, List.of()) : (Snapshot) captured;
        if (level.isAbove(snapshot.level)) {
            level.leaveFor(snapshot.level);
            Object[] accessors = ACCESSORS.toArray();
            for (int i = accessors.length - 1; i >= 0; i--) {
                leave((ThreadLocalAccessor<?>) accessors[i], snapshot);
            }
        } else {
            LEVEL.set(new Level(level));
            for (ThreadLocalAccessor<?> accessor : ACCESSORS) {
                enter(accessor, snapshot);
            }
        }
    }

    private <V> void enter(ThreadLocalAccessor<V> accessor, Snapshot snapshot) {
        V wanted = valueFor(accessor, snapshot);
        if (!isCarried(accessor) || accessor.getValue() == wanted) {
            return;
        }
        if (wanted == null) {
            accessor.setValue();
        } else {
            accessor.setValue(wanted);
        }
    }

    private <V> void leave(ThreadLocalAccessor<V> accessor, Snapshot snapshot) {
        V wanted = valueFor(accessor, snapshot);
        if (!isCarried(accessor) || accessor.getValue() == wanted) {
            return;
        }
        if (KEEPS_SCOPES.get(accessor.getClass())) {
            unwind(accessor, wanted);
        } else if (wanted == null) {
            accessor.restore();
        } else {
            accessor.restore(wanted);
        }
    }

    /** Closes the scope of the way in, and those that the task has left open over an await. */
    private static <V> void unwind(ThreadLocalAccessor<V> accessor, @Nullable V wanted) {
        for (int closed = 0; closed < MOST_OPEN_SCOPES; closed++) {
            accessor.restore();
            V uncovered = accessor.getValue();
            if (uncovered == wanted) {
                return;
            } else if (uncovered == null) {
                break;
            }
        }
        if (wanted != null) {
            accessor.setValue(wanted);
        }
    }

    private boolean isCarried(ThreadLocalAccessor<?> accessor) {
        return !CARRIED_ELSEWHERE.contains(accessor.key())
                && !(hasTracer && accessor.getClass().getName().startsWith(TRACING_ACCESSORS));
    }

    @SuppressWarnings("unchecked") // It came from the accessor with that key.
    private static <V> @Nullable V valueFor(ThreadLocalAccessor<V> accessor, Snapshot snapshot) {
        return (V) snapshot.valueOf(accessor.key());
    }
}
