package dev.fermata.trees;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The runtime's invariants, on random trees with a cancel or a failure at each step in turn.
 *
 * @see "Semantics: One cancel never cuts cleanup"
 * @see "Semantics: The seed decides a run"
 */
final class RandomTreesTest {
    private static final long FIRST_SEED = Long.getLong("trees.seed", 1);

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS) // trees.count can make it long.
    void nothingIsLostDoubledOrLeftBehind() {
        checkEach(Tree::of);
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void norInTheOrdersThatASimulationPicks() {
        checkEach(Tree::simulated);
    }

    private static void checkEach(LongFunction<Tree> trees) {
        int count = Integer.getInteger("trees.count", 300);
        ExecutorService workers =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), Caller::daemon);
        long runs = 0;
        try {
            List<Future<Verdict>> verdicts = LongStream.range(FIRST_SEED, FIRST_SEED + count)
                    .mapToObj(seed -> workers.submit(() -> Verdict.on(trees.apply(seed))))
                    .toList();
            // In order, since a hosted loop that hangs stays on its thread and spoils the later seeds there.
            for (int i = 0; i < count; i++) {
                long seed = FIRST_SEED + i;
                Verdict verdict = unlessHung(verdicts.get(i), seed);
                if (verdict.breach().isPresent()) {
                    workers.shutdownNow();
                    throw new AssertionError("Seed " + seed + ": "
                            + verdict.breach().get() + "\nShrunk: " + shrunk(trees.apply(seed), seed));
                }
                runs += verdict.runs();
            }
        } finally {
            workers.shutdownNow();
        }
        System.out.println(count + " trees, " + runs + " runs, no invariant broken");
    }

    @Test
    void aCancelThatBecomesTheFirstAgainGivesNoAwaitAValue() {
        Plan tidy = new Plan(Kind.TIMEOUT, 3, List.of(new Plan(Kind.TIDY, 2, List.of())));
        Plan close = new Plan(Kind.CALLED, 3, List.of(tidy));
        Plan plan = new Plan(Kind.RESOURCE, 3, List.of(new Plan(Kind.SLEEP, 0, List.of()), close));
        assertThat(Verdict.on(new Tree(false, false, 0, 0, plan)).breach()).isEmpty();
    }

    @Test
    void aSeedReplays() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + 200; seed++) {
            assertWithMessage("Seed %s", seed)
                    .that(Trial.undisturbed(Tree.of(seed)).disturber.trace())
                    .isEqualTo(Trial.undisturbed(Tree.of(seed)).disturber.trace());
        }
    }

    private static String shrunk(Tree whole, long seed) {
        Tree smallest = Shrinker.shrink(
                whole, tree -> onFreshThread(tree, seed).breach().isPresent());
        return onFreshThread(smallest, seed).breach().orElse("it didn't fail again");
    }

    private static Verdict onFreshThread(Tree tree, long seed) {
        FutureTask<Verdict> verdict = new FutureTask<>(() -> Verdict.on(tree));
        Caller.daemon(verdict).start();
        return unlessHung(verdict, seed);
    }

    private static Verdict unlessHung(Future<Verdict> verdict, long seed) {
        try {
            return verdict.get(2, TimeUnit.MINUTES);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("Seed " + seed + " gave no verdict: " + Tree.of(seed), e);
        }
    }
}
