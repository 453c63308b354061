package dev.fermata.bench.micro;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;

/** The workloads as chains of futures, on the cheapest executor there is. The JDK has no queue for pingpong. */
@SuppressWarnings("FutureReturnValueIgnored") // Each workload checks its result.
public class CompletableFutures extends Workloads {
    private final Queue<Runnable> ready = new ArrayDeque<>();
    private final Executor loop = ready::add;
    private int cleanedUp;

    @Benchmark
    public int call() {
        CompletableFuture<Integer> hash = completedFuture(LARGE);
        for (int i = 0; i < COUNT; i++) {
            int next = i;
            hash = hash.thenCompose(sofar -> completedFuture(hash(sofar, next)));
        }
        return checkHash(finish(hash));
    }

    @Benchmark
    public int chain() {
        CompletableFuture<Integer> hash = completedFuture(LARGE);
        for (int i = 0; i < COUNT; i++) {
            int next = i;
            hash = hash.thenCompose(sofar -> completedFuture(hash(sofar, next))
                    .thenApply(inner -> inner ^ next)
                    .thenApply(middle -> middle ^ next));
        }
        return checkHash(finish(hash));
    }

    @Benchmark
    public int yielding() {
        return check(COUNT, sumOf(YIELDERS, () -> turns(COUNT / YIELDERS)));
    }

    @Benchmark
    public int deep() {
        CompletableFuture<Integer> outermost = turns(COUNT);
        for (int i = 0; i < CALLERS; i++) {
            outermost = outermost.thenApply(value -> value);
        }
        return check(COUNT, finish(outermost));
    }

    @Benchmark
    public int spawn() {
        return check(COUNT * LARGE, sumOf(COUNT, () -> afterATurn().thenApplyAsync(value -> value, loop)));
    }

    @Benchmark
    public int timeout() {
        int sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += finish(afterATurn().orTimeout(HOUR_SECONDS, TimeUnit.SECONDS));
        }
        return check(COUNT * LARGE, sum);
    }

    @Benchmark
    public int cancel() {
        cleanedUp = 0;
        List<CompletableFuture<Integer>> sleepers = new ArrayList<>(COUNT);
        while (sleepers.size() < COUNT) {
            CompletableFuture<Integer> sleeper =
                    new CompletableFuture<Integer>().completeOnTimeout(0, HOUR_SECONDS, TimeUnit.SECONDS);
            sleeper.whenComplete((value, failure) -> cleanedUp++);
            sleepers.add(sleeper);
        }
        sleepers.forEach(sleeper -> sleeper.cancel(false));
        return check(COUNT, cleanedUp);
    }

    private CompletableFuture<Integer> afterATurn() {
        return CompletableFuture.supplyAsync(() -> LARGE, loop);
    }

    private CompletableFuture<Integer> turns(int count) {
        CompletableFuture<Integer> taken = completedFuture(0);
        for (int i = 0; i < count; i++) {
            taken = taken.thenApplyAsync(sofar -> sofar + 1, loop);
        }
        return taken;
    }

    private int sumOf(int count, Supplier<CompletableFuture<Integer>> work) {
        List<CompletableFuture<Integer>> started = new ArrayList<>(count);
        while (started.size() < count) {
            started.add(work.get());
        }
        int sum = 0;
        for (CompletableFuture<Integer> one : started) {
            sum += finish(one);
        }
        return sum;
    }

    private int finish(CompletableFuture<Integer> goal) {
        while (!goal.isDone()) {
            ready.remove().run();
        }
        return goal.join();
    }
}
