package dev.fermata.trees;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The runtime's invariants, on random trees with a cancel or a failure at each step in turn. */
final class RandomTreesTest {
    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS) // trees.count can make it long.
    void nothingIsLostDoubledOrLeftBehind() {
        long first = Long.getLong("trees.seed", 1);
        int count = Integer.getInteger("trees.count", 1000);

        long runs = LongStream.range(first, first + count)
                .parallel()
                .map(RandomTreesTest::check)
                .sum();

        System.out.println(count + " trees, " + runs + " runs, no invariant broken");
        assertThat(runs).isGreaterThan(count);
    }

    private static long check(long seed) {
        Plan plan = Plan.of(seed);
        int steps = new Trial(plan, Trial.Disturbance.FAILURE, -1).steps;
        long runs = 0;
        for (Trial.Disturbance disturbance : Trial.Disturbance.values()) {
            // The last of these comes too late, and so checks the undisturbed run.
            for (int step = 0; step <= steps; step++, runs++) {
                assertWithMessage("Seed %s, %s at step %s of %s", seed, disturbance, step, plan)
                        .that(new Trial(plan, disturbance, step).ledger.broken)
                        .isEmpty();
            }
        }
        return runs;
    }
}
