package dev.fermata.internal.testing;

import dev.fermata.Coroutine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each test's body a seed that is the same in every build, but differs between tests and between repetitions. */
final class TestSeeds {
    private static final Map<String, Integer> TIMES_RUN = new ConcurrentHashMap<>();

    private TestSeeds() {}

    static long next(Coroutine<?> body) {
        String name = body.getClass().getName();
        return ((long) name.hashCode() << Integer.SIZE) + TIMES_RUN.merge(name, 1, Integer::sum);
    }
}
