package dev.fermata.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Lists a loop's live fibers, each with its chain of awaits. */
public final class TaskDump {
    private static final long PATIENCE_MILLIS = 500;

    private TaskDump() {}

    /** Safe from any thread. */
    public static String of(Scheduler scheduler) {
        if (scheduler.thread() == null || scheduler.isOnThisThread()) {
            return read(scheduler);
        }
        CompletableFuture<String> answer = new CompletableFuture<>();
        scheduler.inbox().post(Inbox.NEWS, () -> answer.complete(read(scheduler)));
        String dump = answer.completeOnTimeout(null, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        // A loop that doesn't answer is held by a task, so its fibers stand still enough to be read from here.
        return dump != null ? dump : read(scheduler);
    }

    private static String read(Scheduler scheduler) {
        StringBuilder text = new StringBuilder();
        Thread thread = scheduler.thread();
        for (Fiber fiber : scheduler.live.toList()) {
            boolean running = fiber.status == Completion.RUNNING && thread != null;
            text.append(fiber.label()).append(running ? " (running)\n" : "\n");
            for (StackTraceElement call : AsyncTraces.chainOf(fiber, running ? thread : null)) {
                text.append("\tat ").append(call).append('\n');
            }
        }
        return text.toString();
    }
}
