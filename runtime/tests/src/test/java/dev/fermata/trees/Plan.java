package dev.fermata.trees;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A random tree of concurrent work. Times are a few milliseconds, so that events often meet in one turn. */
record Plan(Kind kind, int ms, List<Plan> parts) {
    static Plan random(SplittableRandom random, Kind.Role role, int depth) {
        Kind kind = Kind.random(random, role, depth == 0 || random.nextInt(depth + 2) == 0);
        // Sources get a level more, so that they nest even low in the tree.
        int depthOfParts = kind.roleOfParts == role ? depth - 1 : Math.min(depth, 3);
        return new Plan(
                kind,
                random.nextInt(4),
                Stream.generate(() -> random(random, kind.roleOfParts, depthOfParts))
                        .limit(random.nextInt(kind.minParts, kind.maxParts + 1))
                        .toList());
    }

    /** Picks between two variants of a kind. */
    boolean isOdd() {
        return ms % 2 == 1;
    }

    boolean contains(Kind... kinds) {
        return Arrays.asList(kinds).contains(kind) || parts.stream().anyMatch(part -> part.contains(kinds));
    }

    @Override
    public String toString() {
        return kind + ":" + ms + (parts.isEmpty() ? "" : parts.toString());
    }
}
