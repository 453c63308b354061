package dev.fermata.bench.scale;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import dev.fermata.test.Exploration;
import dev.fermata.test.Simulation;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A million simulated runs of about 100 steps: five tasks that each take a lock and sleep, ten times. */
public final class Simulated {
    private static final int TASKS = 5;
    private static final int ROUNDS = 10;

    private Simulated() {}

    public static Table measure() {
        Table table = new Table("Simulation");
        int done = 0;
        for (int total : List.of(10_000, 100_000, 1_000_000)) {
            long start = System.nanoTime();
            long[] heapInLastRun = new long[1];
            int[] left = {total - done};
            Simulation.create().seed(done + 1).runs(total - done).explore(world -> {
                if (--left[0] == 0) {
                    heapInLastRun[0] = Child.liveBytes();
                }
                return scenario();
            });
            String row = String.format(Locale.ROOT, "Up to %,d runs", total);
            table.put(row, "Runs per second", (total - done) / ((System.nanoTime() - start) / 1e9));
            table.put(row, "Live heap, kB", heapInLastRun[0] / 1e3);
            done = total;
        }
        return table;
    }

    /** Exhaustive searches of tasks that each await so many futures that are ready. */
    public static Table measureSearches() {
        Table table = new Table("Exhaustive search");
        for (int[] size : new int[][] {{2, 8}, {3, 2}, {3, 3}, {4, 2}}) {
            long start = System.nanoTime();
            Exploration all = Simulation.create()
                    .exhaustive()
                    .runs(1_000_000)
                    .explore(world -> gather(
                            Stream.generate(() -> ask(size[1])).limit(size[0]).toList()));
            if (!all.isComplete()) {
                throw new AssertionError(all);
            }
            String row = size[0] + " tasks of " + size[1] + " awaits";
            table.put(row, "Runs", (double) all.runs());
            table.put(row, "Runs per second", all.runs() / ((System.nanoTime() - start) / 1e9));
        }
        return table;
    }

    @Async
    private static Coroutine<Void> ask(int times) {
        for (int i = 0; i < times; i++) {
            await(CompletableFuture.completedFuture(i));
        }
        return done();
    }

    private static Coroutine<?> scenario() {
        AsyncLock lock = new AsyncLock();
        return gather(Stream.generate(() -> work(lock)).limit(TASKS).toList());
    }

    @Async
    @SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
    private static Coroutine<Void> work(AsyncLock lock) {
        for (int round = 0; round < ROUNDS; round++) {
            try (Permit held = await(lock.acquire())) {
                await(sleepMs(1));
            }
        }
        return done();
    }
}
