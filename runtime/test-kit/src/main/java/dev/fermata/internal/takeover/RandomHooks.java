package dev.fermata.internal.takeover;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has the JDK's unseeded generators draw from the seed. Their own state stays as it was, for other threads. */
final class RandomHooks {
    private static final String THREAD_LOCAL = "java/util/concurrent/ThreadLocalRandom";

    private RandomHooks() {}

    static void addTo(List<EntryHook> hooks) {
        hooks.add(new EntryHook("java/util/Random", "next(I)", (takeover, values) -> {
            Random stream = streamFor(takeover, values[0]);
            return stream == null ? null : stream.nextInt() >>> (Integer.SIZE - (Integer) values[1]);
        }));
        // It makes two at a time, and would keep one for the next run.
        hooks.add(new EntryHook("java/util/Random", "nextGaussian()", (takeover, values) -> {
            Random stream = streamFor(takeover, values[0]);
            return stream == null ? null : stream.nextGaussian();
        }));
        hooks.add(shared(THREAD_LOCAL, "nextInt()", Random::nextInt));
        hooks.add(shared(THREAD_LOCAL, "nextLong()", Random::nextLong));
        hooks.add(shared(THREAD_LOCAL, "nextBoolean()", Random::nextBoolean));
        hooks.add(shared(THREAD_LOCAL, "nextFloat()", Random::nextFloat));
        hooks.add(shared(THREAD_LOCAL, "nextDouble()", Random::nextDouble));
        hooks.add(shared("java/lang/Math", "random()", Random::nextDouble));
        hooks.add(shared("java/lang/StrictMath", "random()", Random::nextDouble));
        hooks.add(shared("java/util/UUID", "randomUUID()", RandomHooks::uuid));
        hooks.add(new EntryHook("java/util/Collections", "shuffle(Ljava/util/List;)", (takeover, values) -> {
            Collections.shuffle((List<?>) values[1], takeover.streamOf(takeover.drawer));
            return EntryHook.HANDLED;
        }));
    }

    private static EntryHook shared(String owner, String method, Function<Random, Object> draw) {
        return new EntryHook(owner, method, (takeover, values) -> draw.apply(takeover.streamOf(takeover.drawer)));
    }

    private static @Nullable Random streamFor(Takeover takeover, Object random) {
        if (random instanceof ThreadLocalRandom) {
            return takeover.streamOf(takeover.drawer);
        }
        String maker = UnseededRandoms.makerOf(random);
        return maker == null ? null : takeover.streamOf(maker);
    }

    /** With the bits of version 4 and of the usual variant. */
    private static UUID uuid(Random stream) {
        return new UUID((stream.nextLong() & ~0xF000L) | 0x4000L, (stream.nextLong() >>> 2) | Long.MIN_VALUE);
    }
}
