package dev.fermata.internal.takeover;

import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows which {@code Random}s came from {@code new Random()}, and which class made each. One with a seed keeps its numbers. */
public final class UnseededRandoms {
    private static final String SEEDED = "seeded;";
    private static final Map<Object, String> MAKERS = Collections.synchronizedMap(new WeakHashMap<>());

    /** One that was made before the agent came is known by its field, if that is only ever set to a {@code new Random()}. */
    private static final Map<String, String> FIELDS = new ConcurrentHashMap<>();

    private UnseededRandoms() {}

    /** The maker is null unless the value is a {@code new Random()}. */
    public static void noteAssignment(String field, @Nullable String maker) {
        if (maker == null) {
            FIELDS.put(field, SEEDED);
        } else {
            FIELDS.putIfAbsent(field, maker);
        }
    }

    static void add(Object random, String maker) {
        MAKERS.putIfAbsent(random, maker);
    }

    static void addIfFieldIsUnseeded(Object random, String field) {
        String maker = FIELDS.getOrDefault(field, SEEDED);
        if (!maker.equals(SEEDED) && random.getClass() == Random.class) {
            add(random, maker);
        }
    }

    static void noteSeeded(Random random) {
        if (random.getClass() == Random.class) {
            MAKERS.put(random, SEEDED);
        }
    }

    /** Null if it has a seed. */
    static @Nullable String makerOf(Object random) {
        String maker = random.getClass() == Random.class ? MAKERS.get(random) : null;
        return SEEDED.equals(maker) ? null : maker;
    }
}
