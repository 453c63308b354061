package dev.fermata.vertx;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/**
 * Reports the failure of a write that had returned, unless the next write throws it. Whether there will be one is known only
 * when the writing task or its loop ends, so a task that goes on gets a second.
 *
 * @param isReply whether the write is a server's to its client, whose leaving is a cancel and no failure
 */
record LateFailure(Loop loop, Task<?> writer, boolean isReply) {
    private static final int LOOKS = 50;
    private static final int MS_BETWEEN_LOOKS = 20;

    static LateFailure ofRunningTask(boolean isReply) {
        return new LateFailure(getEventLoop(), currentTask(), isReply);
    }

    /** Safe from any thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends in the report, whatever comes.
    void reportUnless(BooleanSupplier isThrown, Throwable failure) {
        Runnable report = () -> {
            if (!isThrown.getAsBoolean() && !(isReply && writer.isCancelled())) {
                loop.callExceptionHandler(new ExceptionContext(
                        "A write of " + writer + " failed after it had returned",
                        Optional.of(failure),
                        Optional.of(writer)));
            }
        };
        try {
            loop.submit(waitForNextWrite(isThrown)).whenComplete((nothing, cancel) -> report.run());
        } catch (RejectedExecutionException ended) {
            report.run();
        }
    }

    @Async
    private Coroutine<Void> waitForNextWrite(BooleanSupplier isThrown) {
        int looks = 0;
        // At least once, since the next write may be another task's.
        do {
            await(sleepMs(MS_BETWEEN_LOOKS));
        } while (++looks < LOOKS && !writer.isDone() && !isThrown.getAsBoolean());
        return done();
    }
}
