package dev.fermata.stress;

import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.sleep;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.CancelledError;
import dev.fermata.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** A fresh loop, and threads that race to use it. The seed picks what they do and how long each holds back. */
final class Round {
    interface Script {
        void play(Round round) throws Exception;
    }

    private static final int LONGEST_DELAY_IN_BITS = 12;

    final Loop loop;
    final SplittableRandom random;
    private final ExecutorService threads;
    private final Thread loopThread;
    private final Future<?> driver;
    private final Queue<Throwable> reports = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> strayFailures = new ConcurrentLinkedQueue<>();
    private volatile boolean shuttingDown;

    private Round(Hosting hosting, long seed, ScheduledExecutorService host, ExecutorService threads) {
        this.threads = threads;
        random = new SplittableRandom(seed);
        loopThread = get(host.submit(Thread::currentThread));
        loop = hosting == Hosting.HOSTED ? Loop.on(host) : Loop.create();
        loop.setExceptionHandler((source, context) ->
                reports.add(context.exception().orElseGet(() -> new AssertionError(context.message()))));
        driver = hosting == Hosting.HOSTED
                ? completedFuture(null)
                : host.submit(
                        () -> assertThrows(CancelledError.class, () -> loop.run(sleep(Double.POSITIVE_INFINITY))));
        // A shutdown that came before run would make that throw.
        flush();
    }

    /** Plays the script once for each seed. A report that it didn't take fails the round. */
    static void repeat(Hosting hosting, Script script) {
        long first = Long.getLong("stress.seed", 1);
        int count = Integer.getInteger("stress.rounds", 100);
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor(Round::daemon);
        ExecutorService threads = Executors.newCachedThreadPool(Round::daemon);
        long seed = first;
        try {
            for (; seed < first + count; seed++) {
                Round round = new Round(hosting, seed, host, threads);
                script.play(round);
                round.endLoop();
                assertWithMessage("reports").that(round.reports).isEmpty();
            }
        } catch (Exception | AssertionError failure) {
            throw new AssertionError("Seed " + seed + ", " + hosting + ": " + failure, failure);
        } finally {
            host.shutdownNow();
            threads.shutdownNow();
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    }

    /** Starts the actors together, each on a thread, waits for all, and throws what one of them threw. */
    void race(Runnable... actors) {
        AtomicInteger absent = new AtomicInteger(actors.length);
        List<Future<?>> running = new ArrayList<>();
        for (Runnable actor : actors) {
            int delay = nextDelay();
            running.add(threads.submit(() -> {
                // A barrier that parks would wake them too far apart to meet.
                absent.decrementAndGet();
                while (absent.get() > 0) {
                    giveWay();
                }
                spin(delay);
                actor.run();
            }));
        }
        running.forEach(Round::get);
    }

    /** Holds the script's own thread back, as {@link #race} does an actor. */
    void pause() {
        spin(nextDelay());
    }

    private int nextDelay() {
        return random.nextInt(1 << random.nextInt(LONGEST_DELAY_IN_BITS));
    }

    @SuppressWarnings("ThreadPriorityCheck") // It only lets a busy wait share a core.
    static void giveWay() {
        Thread.yield();
    }

    private static void spin(int times) {
        for (int i = 0; i < times; i++) {
            Thread.onSpinWait();
        }
    }

    /** Starts a shutdown, and doesn't wait for it. */
    void shutDown() {
        shuttingDown = true;
        var unused = loop.shutdown();
    }

    boolean isShuttingDown() {
        return shuttingDown;
    }

    /** An actor that ends the task: by a cancel, a shutdown or both. */
    Runnable stopperOf(Future<?> task) {
        int way = random.nextInt(3);
        return () -> {
            if (way != 0) {
                task.cancel(true);
            }
            if (way != 1) {
                shutDown();
            }
        };
    }

    /** Waits until the loop has dealt with all that it was sent before. */
    void flush() {
        get(loop.submit(sleep(0)));
    }

    void endLoop() {
        shuttingDown = true;
        get(loop.shutdown());
        get(driver);
        if (!strayFailures.isEmpty()) {
            throw new AssertionError(strayFailures.peek());
        }
    }

    /** Makes a check whose failure reaches the test even from where the runtime would catch it. */
    void check(boolean holds, String otherwise) {
        if (!holds) {
            strayFailures.add(new AssertionError(otherwise));
        }
    }

    boolean isOnLoopThread() {
        return Thread.currentThread().equals(loopThread);
    }

    /** Takes a report that the script expects, and says whether there was one. */
    boolean takeReport(Throwable failure) {
        return reports.remove(failure);
    }

    /** The limit only turns a hang into a failure that names its seed. */
    static <T> T get(Future<T> future) {
        try {
            return future.get(1, TimeUnit.MINUTES);
        } catch (ExecutionException failed) {
            throw new AssertionError(failed.getCause());
        } catch (InterruptedException | TimeoutException hung) {
            throw new AssertionError("A future never completed", hung);
        }
    }
}
