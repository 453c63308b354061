package dev.fermata.test;

import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.*;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Checks the exhaustive search on seeded programs. A program is a list of tasks, each a list of awaits that log as they
 * end.
 *
 * @see "Semantics: An exhaustive search tries every choice"
 */
@SuppressWarnings("try")
final class SearchPropertyTest {
    private static final int PROGRAMS = Integer.getInteger("search.count", 40);
    private static final long FIRST_SEED = Long.getLong("search.seed", 1);

    private enum Wait {
        YIELD,
        READY_FUTURE,
        SLEEP_1,
        SLEEP_2,
        // The model knows none of these.
        LOCK,
        TIMEOUT,
        THREAD
    }

    private static final int MODELLED = 4;

    private static List<List<Wait>> program(Random random, int kinds, int mostTasks) {
        return IntStream.range(0, 2 + random.nextInt(mostTasks - 1))
                .mapToObj(task -> random.ints(1 + random.nextInt(2), 0, kinds)
                        .mapToObj(kind -> Wait.values()[kind])
                        .toList())
                .toList();
    }

    @Async
    private static Coroutine<Void> perform(Wait wait, AsyncLock lock, StringBuilder log) {
        switch (wait) {
            case YIELD -> await(sleep(0));
            case READY_FUTURE -> await(completedFuture(1));
            case SLEEP_1 -> await(sleep(1));
            case SLEEP_2 -> await(sleep(2));
            case THREAD -> await(toThread(() -> log.append('t')));
            case LOCK -> {
                try (var held = await(lock.acquire())) {
                    await(completedFuture(log.append('l')));
                }
            }
            case TIMEOUT -> {
                try {
                    await(waitFor(sleep(1), 1));
                } catch (TimeoutError late) {
                    log.append('!');
                }
            }
        }
        return done();
    }

    @Async
    private static Coroutine<Void> task(int name, List<Wait> waits, AsyncLock lock, StringBuilder log) {
        log.append(name);
        try {
            for (Wait wait : waits) {
                await(perform(wait, lock, log));
                log.append(name);
            }
        } catch (CancelledError cancel) {
            log.append('x');
            throw cancel;
        }
        return done();
    }

    /** The first task is the one that may be cancelled. */
    private static Set<String> logs(
            Simulation simulation, List<List<Wait>> program, boolean cancels, boolean mustComplete) {
        Set<String> logs = new HashSet<>();
        Exploration exploration = simulation.explore(world -> async(() -> {
            StringBuilder log = new StringBuilder();
            AsyncLock lock = new AsyncLock();
            List<Coroutine<?>> tasks = new ArrayList<>();
            for (int i = 0; i < program.size(); i++) {
                Coroutine<Void> task = task(i, program.get(i), lock, log);
                tasks.add(cancels && i == 0 ? world.cancelAnywhere(task) : task);
            }
            await(gather(tasks));
            logs.add(log.toString());
        }));
        assertWithMessage("%s: %s", program, exploration)
                .that(exploration.isComplete())
                .isEqualTo(mustComplete);
        return logs;
    }

    /** Brute force, with no part of the runtime: any task that is due may take its next step, and time moves once none is. */
    private static void interleave(List<List<Wait>> program, int[] taken, int[] dueAt, String log, Set<String> logs) {
        int[] live = IntStream.range(0, taken.length)
                .filter(task -> taken[task] <= program.get(task).size())
                .toArray();
        if (live.length == 0) {
            logs.add(log);
        }
        int now = IntStream.of(live).map(task -> dueAt[task]).min().orElse(0);
        for (int task : live) {
            if (dueAt[task] == now) {
                int[] nextTaken = taken.clone();
                int[] nextDue = dueAt.clone();
                Wait wait = nextTaken[task]++ < program.get(task).size()
                        ? program.get(task).get(taken[task])
                        : Wait.YIELD;
                nextDue[task] += wait == Wait.SLEEP_1 ? 1 : wait == Wait.SLEEP_2 ? 2 : 0;
                interleave(program, nextTaken, nextDue, log + task, logs);
            }
        }
    }

    @Test
    void itReachesJustTheOrdersThatBruteForceDoes() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
            List<List<Wait>> program = program(new Random(seed * 7919), MODELLED, 3);
            Set<String> expected = new HashSet<>();
            interleave(program, new int[program.size()], new int[program.size()], "", expected);

            assertWithMessage("seed %s: %s", seed, program)
                    .that(logs(Simulation.create().exhaustive(), program, false, true))
                    .isEqualTo(expected);
        }
    }

    @Test
    void noRandomRunReachesAnOutcomeThatACompleteSearchHasMissed() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
            List<List<Wait>> program = program(new Random(seed * 7919), Wait.values().length, 2);

            assertWithMessage("seed %s: %s", seed, program)
                    .that(logs(Simulation.create().exhaustive(), program, true, true))
                    .containsAtLeastElementsIn(logs(Simulation.create().runs(200), program, true, false));
        }
    }
}
