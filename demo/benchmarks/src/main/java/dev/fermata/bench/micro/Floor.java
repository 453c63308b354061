package dev.fermata.bench.micro;

import java.util.ArrayDeque;
import java.util.Queue;
import org.openjdk.jmh.annotations.Benchmark;

/** The least that could work: callbacks on a bare queue, with no timers, failures, cancellation or other threads. */
public class Floor extends Workloads {
    @Benchmark
    public int call() {
        int hash = LARGE;
        for (int i = 0; i < COUNT; i++) {
            hash = hash(hash, i);
        }
        return checkHash(hash);
    }

    @Benchmark
    public int yielding() {
        return check(COUNT, turnsOf(YIELDERS, COUNT / YIELDERS));
    }

    @Benchmark
    public int deep() {
        return check(COUNT, turnsOf(1, COUNT));
    }

    @Benchmark
    public int spawn() {
        return check(COUNT, turnsOf(COUNT, 1));
    }

    @Benchmark
    public int pingpong() {
        Queue<Runnable> ready = new ArrayDeque<>();
        Player server = new Player(ready, 0);
        Player receiver = new Player(ready, 1);
        server.opponent = receiver;
        receiver.opponent = server;
        server.ball = LARGE;
        ready.add(server);
        drain(ready);
        return check(LARGE + COUNT, server.ball);
    }

    private static int turnsOf(int count, int each) {
        Queue<Runnable> ready = new ArrayDeque<>();
        Yielder[] yielders = new Yielder[count];
        for (int i = 0; i < count; i++) {
            yielders[i] = new Yielder(ready, each);
            ready.add(yielders[i]);
        }
        drain(ready);
        int sum = 0;
        for (Yielder yielder : yielders) {
            sum += yielder.taken;
        }
        return sum;
    }

    private static void drain(Queue<Runnable> ready) {
        for (Runnable next = ready.poll(); next != null; next = ready.poll()) {
            next.run();
        }
    }

    private static final class Yielder implements Runnable {
        private final Queue<Runnable> ready;
        private final int wanted;
        int taken;

        Yielder(Queue<Runnable> ready, int wanted) {
            this.ready = ready;
            this.wanted = wanted;
        }

        @Override
        public void run() {
            if (taken < wanted) {
                taken++;
                ready.add(this);
            }
        }
    }

    private static final class Player implements Runnable {
        private final Queue<Runnable> ready;
        private final int spin;
        private int strokes;
        Player opponent;
        int ball;

        Player(Queue<Runnable> ready, int spin) {
            this.ready = ready;
            this.spin = spin;
        }

        @Override
        public void run() {
            if (strokes++ < COUNT) {
                opponent.ball = ball + spin;
                ready.add(opponent);
            }
        }
    }
}
