package dev.fermata.bench.micro;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;

/** The workloads as async methods. */
public class Fermata extends Workloads {
    private int cleanedUp;

    @Benchmark
    public int call() {
        return checkHash(run(hashAll()));
    }

    @Benchmark
    public int chain() {
        return checkHash(run(hashAllIndirectly()));
    }

    @Benchmark
    public int yielding() {
        return check(COUNT, run(sumOf(YIELDERS, () -> turns(COUNT / YIELDERS))));
    }

    @Benchmark
    public int deep() {
        return check(COUNT, run(under(CALLERS)));
    }

    @Benchmark
    public int spawn() {
        return check(COUNT * LARGE, run(sumOf(COUNT, () -> afterATurn(LARGE))));
    }

    @Benchmark
    public int timeout() {
        return check(COUNT * LARGE, run(eachInTime()));
    }

    @Benchmark
    public int cancel() {
        return check(COUNT, run(cancelSleepers()));
    }

    @Benchmark
    public int pingpong() {
        return check(LARGE + COUNT, run(serve(new AsyncQueue<>(1), new AsyncQueue<>(1))));
    }

    @Async
    private static Coroutine<Integer> hashAll() {
        int hash = LARGE;
        for (int i = 0; i < COUNT; i++) {
            hash = await(hashOne(hash, i));
        }
        return result(hash);
    }

    @Async
    private static Coroutine<Integer> hashAllIndirectly() {
        int hash = LARGE;
        for (int i = 0; i < COUNT; i++) {
            hash = await(outer(hash, i));
        }
        return result(hash);
    }

    @Async
    private static Coroutine<Integer> outer(int sofar, int next) {
        return result(await(middle(sofar + 1, next)) ^ next);
    }

    @Async
    private static Coroutine<Integer> middle(int sofar, int next) {
        return result(await(hashOne(sofar - 1, next)) ^ next);
    }

    @Async
    private static Coroutine<Integer> hashOne(int sofar, int next) {
        if (sofar < 0) {
            await(sleep(0));
        }
        return result(hash(sofar, next));
    }

    @Async
    private static Coroutine<Integer> turns(int count) {
        int taken = 0;
        while (taken < count) {
            await(sleep(0));
            taken++;
        }
        return result(taken);
    }

    @Async
    private static Coroutine<Integer> under(int callers) {
        return callers == 0 ? turns(COUNT) : under(callers - 1);
    }

    @Async
    private static Coroutine<Integer> afterATurn(int value) {
        await(sleep(0));
        return result(value);
    }

    @Async
    private static Coroutine<Integer> sumOf(int count, Supplier<Coroutine<Integer>> work) {
        List<Task<Integer>> tasks = new ArrayList<>(count);
        while (tasks.size() < count) {
            tasks.add(createTask(work.get()));
        }
        int sum = 0;
        for (Task<Integer> task : tasks) {
            sum += await(task);
        }
        return result(sum);
    }

    @Async
    private static Coroutine<Integer> eachInTime() {
        int sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += await(waitFor(afterATurn(LARGE), HOUR_SECONDS));
        }
        return result(sum);
    }

    @Async
    private Coroutine<Integer> cancelSleepers() {
        cleanedUp = 0;
        List<Task<Void>> sleepers = new ArrayList<>(COUNT);
        while (sleepers.size() < COUNT) {
            sleepers.add(createTask(sleeper()));
        }
        await(sleep(0));
        sleepers.forEach(Task::cancel);
        await(gatherSettled(sleepers));
        return result(cleanedUp);
    }

    @Async
    private Coroutine<Void> sleeper() {
        try {
            await(sleep(HOUR_SECONDS));
        } finally {
            cleanedUp++;
        }
        return done();
    }

    @Async
    private static Coroutine<Integer> serve(AsyncQueue<Integer> out, AsyncQueue<Integer> back) {
        createTask(returnEach(out, back));
        int ball = LARGE;
        for (int i = 0; i < COUNT; i++) {
            await(out.put(ball));
            ball = await(back.take());
        }
        return result(ball);
    }

    @Async
    private static Coroutine<Void> returnEach(AsyncQueue<Integer> out, AsyncQueue<Integer> back) {
        for (int i = 0; i < COUNT; i++) {
            int ball = await(out.take());
            await(back.put(ball + 1));
        }
        return done();
    }
}
