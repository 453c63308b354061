package dev.fermata.trees;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A random tree of concurrent work. Times are a few milliseconds, so that events often meet in one turn. */
record Plan(Kind kind, int ms, List<Plan> parts) {
    enum Kind {
        // Leaves.
        SLEEP,
        FAIL,
        PUT,
        TAKE,
        // These run their first part.
        WAIT_FOR,
        TIMEOUT,
        LOCKED,
        LIMITED,
        JOIN,
        CATCH,
        // These run all their parts.
        SEQUENCE,
        FINALLY,
        GATHER,
        SETTLED,
        RACE,
        GROUP,
        AS_COMPLETED
    }

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final int LEAVES = KINDS.indexOf(Kind.WAIT_FOR);
    private static final int FIRST_WITH_MANY_PARTS = KINDS.indexOf(Kind.SEQUENCE);

    static Plan of(long seed) {
        return random(new SplittableRandom(seed), 4);
    }

    private static Plan random(SplittableRandom random, int depth) {
        boolean leaf = depth == 0 || random.nextInt(depth + 2) == 0;
        int index = leaf ? Math.max(0, random.nextInt(-2, LEAVES)) : random.nextInt(LEAVES, KINDS.size());
        int count = leaf ? 0 : index < FIRST_WITH_MANY_PARTS ? 1 : random.nextInt(2, 4);
        int ms = random.nextInt(4);
        return new Plan(
                KINDS.get(index),
                ms,
                Stream.generate(() -> random(random, depth - 1)).limit(count).toList());
    }

    @Override
    public String toString() {
        return kind + ":" + ms + (parts.isEmpty() ? "" : parts.toString());
    }
}
