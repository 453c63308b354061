package dev.fermata.trees;

import java.util.SplittableRandom;

/**
 * All that a seed decides.
 *
 * @param hosted whether the loop is a guest of a host, or keeps virtual time
 * @param threaded whether the sources' callbacks come on another thread
 * @param stock how many items the queue starts with
 */
record Tree(boolean hosted, boolean threaded, int stock, Plan plan) {
    static Tree of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Tree(
                random.nextInt(4) == 0,
                random.nextInt(10) == 0,
                random.nextInt(Items.CAPACITY + 1),
                Plan.random(random, Kind.Role.WORK, 4));
    }

    Tree with(Plan other) {
        return new Tree(hosted, threaded, stock, other);
    }
}
