package dev.fermata.trees;

import java.util.SplittableRandom;

/**
 * All that a seed decides.
 *
 * @param hosted whether the loop is a guest of a host, or keeps virtual time
 * @param threaded whether the sources' callbacks come on another thread
 * @param stock how many items the queue starts with
 * @param schedule the seed of a simulation that picks the order of turns, or 0 for the usual order
 */
record Tree(boolean hosted, boolean threaded, int stock, long schedule, Plan plan) {
    static Tree of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Tree(
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                random.nextInt(Items.CAPACITY + 1),
                0,
                Plan.random(random, Kind.Role.WORK, 4));
    }

    Tree with(Plan other) {
        return new Tree(hosted, threaded, stock, schedule, other);
    }

    /** The same plan, in a simulation. */
    static Tree simulated(long seed) {
        Tree tree = of(seed);
        return new Tree(false, false, tree.stock, seed, tree.plan);
    }
}
