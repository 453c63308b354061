package dev.fermata.bench.scale;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import dev.fermata.sync.AsyncEvent;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How the time per operation grows with the number of things that are live at once. */
public final class Growth {
    private static final int FEW = 100_000;
    private static final int MANY = 1_000_000;
    private static final int WARM_UP = 5_000_000;
    private static final int OPERATIONS = 20_000_000;

    private enum Load {
        TASKS("Tasks"),
        TIMERS("Timers, in random order"),
        CHILDREN("Children of a `gather`"),
        WAITERS("Waiters, cancelled from the back");

        final String title;

        Load(String title) {
            this.title = title;
        }
    }

    private Growth() {}

    public static Table measure() throws IOException {
        Table table = new Table("ns each");
        for (Load load : Load.values()) {
            double few = inOwnJvm(load, FEW);
            double many = inOwnJvm(load, MANY);
            table.put(load.title, "100,000", few);
            table.put(load.title, "1,000,000", many);
            table.put(load.title, "Ratio", many / few);
        }
        return table;
    }

    private static double inOwnJvm(Load load, int size) throws IOException {
        try (Child child = new Child(Growth.class, load.name(), Integer.toString(size))) {
            return child.answer();
        }
    }

    public static void main(String[] args) {
        Load load = Load.valueOf(args[0]);
        int size = Integer.parseInt(args[1]);
        nanosEach(load, size, WARM_UP);
        System.out.println(nanosEach(load, size, OPERATIONS));
    }

    /** A mean over many runs, since a collection falls in only some of them and is a large part of the cost. */
    private static double nanosEach(Load load, int size, int operations) {
        Random random = new Random(size);
        long start = System.nanoTime();
        for (int made = 0; made < operations; made += size) {
            Coroutine<?> main = switch (load) {
                case TASKS -> joinAll(size, () -> nap(0));
                case TIMERS -> joinAll(size, () -> nap(random.nextDouble(1, 1_000)));
                case CHILDREN ->
                    gather(Stream.generate(() -> nap(0)).limit(size).toList());
                case WAITERS -> cancelWaiters(size);
            };
            Loop.withVirtualTime().run(main);
        }
        return (System.nanoTime() - start) / (double) operations;
    }

    @Async
    private static Coroutine<Void> nap(double seconds) {
        return sleep(seconds);
    }

    private static List<Task<Void>> start(int count, Supplier<Coroutine<Void>> work) {
        return Stream.generate(() -> createTask(work.get())).limit(count).toList();
    }

    @Async
    private static Coroutine<Void> joinAll(int count, Supplier<Coroutine<Void>> work) {
        for (Task<Void> task : start(count, work)) {
            await(task);
        }
        return done();
    }

    @Async
    private static Coroutine<Void> cancelWaiters(int count) {
        List<Task<Void>> waiters = start(count, new AsyncEvent()::whenSet);
        await(sleep(0));
        waiters.reversed().forEach(Task::cancel);
        await(gatherSettled(waiters));
        return done();
    }
}
