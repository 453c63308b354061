package dev.fermata.bench.scale;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.annotations.Async;
import dev.fermata.bench.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** CPU-bound jobs on one loop and on two. A thread pool beside them shows what the machine's second core is worth. */
public final class Cores {
    private static final int JOBS = 1_000;
    private static final int STEPS_PER_JOB = 200_000;
    private static final int WARM_UPS = 2;
    private static final int ROUNDS = 7;

    /** Runs all the jobs on this many threads, and returns the sum of their results. */
    private interface Contender {
        long run(int threads) throws InterruptedException, ExecutionException;
    }

    private Cores() {}

    public static Table measure() throws InterruptedException, ExecutionException {
        long expected = LongStream.rangeClosed(1, JOBS).map(Cores::compute).sum();
        Table table = new Table("ms for 1,000 jobs");
        compare(table, "`Loop.call` on a `LoopGroup`", Cores::onLoops, expected);
        compare(table, "Fixed thread pool", Cores::onPool, expected);
        return table;
    }

    /** One thread and two take turns, so that a change in the machine's speed falls on both. */
    private static void compare(Table table, String name, Contender contender, long expected)
            throws InterruptedException, ExecutionException {
        List<Double> one = new ArrayList<>();
        List<Double> two = new ArrayList<>();
        for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
            one.add(millis(contender, 1, expected));
            two.add(millis(contender, 2, expected));
        }
        double onOne = Table.median(one.subList(WARM_UPS, one.size()));
        double onTwo = Table.median(two.subList(WARM_UPS, two.size()));
        table.put(name, "One thread", onOne);
        table.put(name, "Two threads", onTwo);
        table.put(name, "Speed-up", onOne / onTwo);
    }

    private static double millis(Contender contender, int threads, long expected)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        long sum = contender.run(threads);
        long nanos = System.nanoTime() - start;
        if (sum != expected) {
            throw new IllegalStateException("The jobs gave " + sum + ", not " + expected);
        }
        return nanos / 1e6;
    }

    private static long onLoops(int threads) {
        LoopGroup group = LoopGroup.create(threads);
        try {
            return Asyncio.run(spreadOver(group));
        } finally {
            group.shutdown().join();
        }
    }

    @Async
    private static Coroutine<Long> spreadOver(LoopGroup group) {
        List<Coroutine<Long>> calls = LongStream.rangeClosed(1, JOBS)
                .mapToObj(seed -> group.next().call(job(seed)))
                .toList();
        List<Long> results = await(gather(calls));
        return result(results.stream().mapToLong(Long::longValue).sum());
    }

    @Async
    private static Coroutine<Long> job(long seed) {
        return result(compute(seed));
    }

    private static long onPool(int threads) throws InterruptedException, ExecutionException {
        List<Callable<Long>> jobs = LongStream.rangeClosed(1, JOBS)
                .<Callable<Long>>mapToObj(seed -> () -> compute(seed))
                .toList();
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            long sum = 0;
            for (Future<Long> done : pool.invokeAll(jobs)) {
                sum += done.get();
            }
            return sum;
        }
    }

    /** Each step needs the one before, and touches no memory. */
    private static long compute(long seed) {
        long state = seed;
        for (int step = 0; step < STEPS_PER_JOB; step++) {
            state = (state ^ (state >>> 31)) * 0x9E3779B97F4A7C15L;
        }
        return state;
    }
}
