package dev.fermata.bench.scale;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The heap that a sleeping task takes. */
public final class Footprint {
    private static final int TASKS = 1_000_000;
    private static final Duration NAP = Duration.ofHours(1);

    private Footprint() {}

    public static Table measure() throws IOException {
        Table table = new Table("Bytes of heap");
        for (String contender : List.of("Fermata", "Virtual threads")) {
            try (Child child = new Child(Footprint.class, contender)) {
                table.put("A sleeping task", contender, child.answer());
            }
        }
        return table;
    }

    public static void main(String[] args) throws InterruptedException {
        long before = Child.liveBytes();
        long after = args[0].equals("Fermata") ? withTasks() : withThreads();
        System.out.println((after - before) / (double) TASKS);
    }

    private static long withTasks() {
        return run(async(() -> {
            for (int i = 0; i < TASKS; i++) {
                createTask(async(() -> await(sleep(NAP))));
            }
            await(sleep(0.01));
            return Child.liveBytes();
        }));
    }

    private static long withThreads() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(TASKS);
        for (int i = 0; i < TASKS; i++) {
            Thread.startVirtualThread(() -> {
                started.countDown();
                LockSupport.parkNanos(NAP.toNanos());
            });
        }
        started.await();
        return Child.liveBytes();
    }
}
