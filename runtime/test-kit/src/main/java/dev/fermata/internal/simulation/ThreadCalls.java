package dev.fermata.internal.simulation;

import dev.fermata.internal.loop.ThreadPool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that a run has given to other threads. Each runs on a real one, whole, while the loop stands still. */
final class ThreadCalls {
    private static final int PATIENCE_SECONDS = 5;
    private static final Executor THREADS = ThreadPool.unbounded("fermata-simulated-call");

    final List<Runnable> waiting = new ArrayList<>(0);
    private volatile @Nullable Thread worker;

    boolean isOnThisThread() {
        return Thread.currentThread().equals(worker);
    }

    /** Returns where the call is stuck, if it waits for something that a standing loop will never do. */
    @Nullable
    Throwable run(int index) throws InterruptedException {
        Runnable call = waiting.remove(index);
        FutureTask<Boolean> ended = new FutureTask<>(
                () -> {
                    worker = Thread.currentThread();
                    call.run();
                },
                true);
        THREADS.execute(ended);
        try {
            while (true) {
                try {
                    ended.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
                    return null;
                } catch (ExecutionException e) {
                    return e;
                } catch (TimeoutException e) {
                    // One that computes, or stands at a breakpoint, is left to go on.
                    Thread thread = worker;
                    if (thread != null && isBlocked(thread)) {
                        Throwable place = new Throwable("The call waits here");
                        place.setStackTrace(thread.getStackTrace());
                        return place;
                    }
                }
            }
        } finally {
            // A call that is interrupted here goes on to post its end, which must not pass for a stranger's.
            if (ended.isDone()) {
                worker = null;
            }
            ended.cancel(true);
        }
    }

    private static boolean isBlocked(Thread thread) {
        return thread.getState() != Thread.State.RUNNABLE
                || Stream.of(thread.getStackTrace()).limit(1).anyMatch(StackTraceElement::isNativeMethod);
    }
}
