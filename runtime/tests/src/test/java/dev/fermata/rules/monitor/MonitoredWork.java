package dev.fermata.rules.monitor;

import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.annotations.Async;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** What a monitor is to see. It names no type of JMX or JFR. */
public final class MonitoredWork {
    private MonitoredWork() {}

    @Async
    static Coroutine<Void> stuck(String name, CompletableFuture<Boolean> reached) {
        currentTask().named(name);
        reached.complete(true);
        await(new Promise<Void>());
        return done();
    }

    /** Has a step that takes at least so long, and a failure that nobody awaits. */
    @Async
    static Coroutine<Void> misbehave(String name, long millis) {
        currentTask().named(name);
        await(sleep(0)); // before the slow step
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.MILLISECONDS.toNanos(millis)) {
            Thread.onSpinWait();
        }
        await(sleep(0)); // after the slow step
        createTask(failed(new IllegalStateException("lost by " + name))).named("orphan");
        await(sleepMs(1));
        return done();
    }

    /** Uses a loop of its own and a hosted one, and prints what they report. */
    public static void main(String[] args) {
        Loop own = Loop.create();
        own.setExceptionHandler((loop, report) -> System.out.println(report.message()));
        own.run(misbehave("own", 0));
        ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
        Loop hosted = Loop.on(executor);
        hosted.setExceptionHandler((loop, report) -> System.out.println(report.message()));
        hosted.submit(misbehave("hosted", 0)).join();
        hosted.shutdown().join();
        executor.shutdown();
    }

    /** Runs a loop in which a task of that name waits while the code runs on another thread. */
    public static void serve(String name, Runnable meanwhile) {
        Loop loop = Loop.create();
        loop.setExceptionHandler((unused, report) -> {});
        loop.run(async(() -> {
            await(misbehave(name, 0));
            CompletableFuture<Void> ran = CompletableFuture.runAsync(meanwhile, code -> new Thread(code).start());
            await(ran);
        }));
    }
}
