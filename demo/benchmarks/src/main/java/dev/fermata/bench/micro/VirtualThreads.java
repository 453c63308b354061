package dev.fermata.bench.micro;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;

/** The workloads as blocking code, on virtual threads that share one carrier. */
public class VirtualThreads extends Workloads {
    @Benchmark
    public int call() throws Exception {
        return checkHash(start(VirtualThreads::hashAll).get());
    }

    @Benchmark
    public int yielding() throws Exception {
        return check(
                COUNT,
                start(() -> sumOf(YIELDERS, () -> turns(COUNT / YIELDERS))).get());
    }

    @Benchmark
    public int deep() throws Exception {
        return check(COUNT, start(() -> under(CALLERS)).get());
    }

    @Benchmark
    public int spawn() throws Exception {
        return check(
                COUNT * LARGE,
                start(() -> sumOf(COUNT, VirtualThreads::afterATurn)).get());
    }

    @Benchmark
    public int timeout() throws Exception {
        return check(COUNT * LARGE, start(VirtualThreads::eachInTime).get());
    }

    @Benchmark
    public int cancel() throws Exception {
        return check(COUNT, start(VirtualThreads::cancelSleepers).get());
    }

    @Benchmark
    public int pingpong() throws Exception {
        return check(LARGE + COUNT, start(VirtualThreads::serve).get());
    }

    private static Future<Integer> start(Callable<Integer> work) {
        FutureTask<Integer> task = new FutureTask<>(work);
        Thread.startVirtualThread(task);
        return task;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yielding is what is measured.
    private static void turn() {
        Thread.yield();
    }

    private static int hashAll() {
        int hash = LARGE;
        for (int i = 0; i < COUNT; i++) {
            if (hash < 0) {
                turn();
            }
            hash = hash(hash, i);
        }
        return hash;
    }

    private static int turns(int count) {
        int taken = 0;
        for (; taken < count; taken++) {
            turn();
        }
        return taken;
    }

    private static int under(int callers) {
        return callers == 0 ? turns(COUNT) : under(callers - 1);
    }

    private static int afterATurn() {
        turn();
        return LARGE;
    }

    private static int sumOf(int count, Callable<Integer> work) throws Exception {
        List<Future<Integer>> started = new ArrayList<>(count);
        while (started.size() < count) {
            started.add(start(work));
        }
        int sum = 0;
        for (Future<Integer> one : started) {
            sum += one.get();
        }
        return sum;
    }

    private static int eachInTime() throws Exception {
        int sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += start(VirtualThreads::afterATurn).get(HOUR_SECONDS, TimeUnit.SECONDS);
        }
        return sum;
    }

    private static int cancelSleepers() throws InterruptedException {
        CountDownLatch asleep = new CountDownLatch(COUNT);
        AtomicInteger cleanedUp = new AtomicInteger();
        List<Thread> sleepers = new ArrayList<>(COUNT);
        while (sleepers.size() < COUNT) {
            sleepers.add(Thread.startVirtualThread(() -> {
                try {
                    asleep.countDown();
                    TimeUnit.SECONDS.sleep(HOUR_SECONDS);
                } catch (InterruptedException cancelled) {
                    cleanedUp.incrementAndGet();
                }
            }));
        }
        asleep.await();
        sleepers.forEach(Thread::interrupt);
        for (Thread sleeper : sleepers) {
            sleeper.join();
        }
        return cleanedUp.get();
    }

    private static int serve() throws Exception {
        BlockingQueue<Integer> out = new ArrayBlockingQueue<>(1);
        BlockingQueue<Integer> back = new ArrayBlockingQueue<>(1);
        Future<Integer> other = start(() -> {
            for (int i = 0; i < COUNT; i++) {
                back.put(out.take() + 1);
            }
            return 0;
        });
        int ball = LARGE;
        for (int i = 0; i < COUNT; i++) {
            out.put(ball);
            ball = back.take();
        }
        return ball + other.get();
    }
}
