package dev.fermata.internal.inspect;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Lists a loop's live fibers as a tree, each with its age, what it waits for and its chain of awaits. */
public final class TaskDump {
    private static final long PATIENCE_MILLIS = 500;

    /** Deeper children are indented no further, or the text would grow with the square of the depth. */
    private static final int MAX_INDENT = 32;

    private record Entry(Fiber fiber, int level) {}

    private TaskDump() {}

    /** Safe from any thread. */
    public static String of(Scheduler scheduler) {
        if (scheduler.thread() == null || scheduler.isOnThisThread()) {
            return read(scheduler);
        }
        CompletableFuture<String> answer = new CompletableFuture<>();
        scheduler.inbox().post(Inbox.NEWS, () -> answer.complete(read(scheduler)));
        boolean isInterrupted = Thread.interrupted();
        try {
            // Unlike completeOnTimeout, this starts no thread of the JDK's, which would keep our class loader.
            return answer.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException | InterruptedException unanswered) {
            isInterrupted |= unanswered instanceof InterruptedException;
            // A loop that doesn't answer is held by a task, so its fibers stand still enough to be read from here.
            return read(scheduler);
        } finally {
            if (isInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The dumps of several loops, each under the name of its thread. */
    public static String ofAll(List<Scheduler> schedulers) {
        StringBuilder text = new StringBuilder();
        for (Scheduler scheduler : schedulers) {
            Thread thread = scheduler.thread();
            if (thread != null) {
                text.append("Loop on thread \"").append(thread.getName()).append("\"\n");
                text.append(of(scheduler)).append('\n');
            }
        }
        return text.toString();
    }

    private static String read(Scheduler scheduler) {
        Map<Fiber, List<Fiber>> children = new HashMap<>();
        List<Fiber> live = scheduler.liveFibers();
        live.forEach(fiber -> children.put(fiber, new ArrayList<>(0)));
        List<Fiber> roots = new ArrayList<>();
        live.forEach(fiber -> children.getOrDefault(Fibers.parent(fiber), roots).add(fiber));

        StringBuilder text = new StringBuilder();
        Deque<Entry> toList = new ArrayDeque<>();
        pushAll(roots, 0, toList);
        while (!toList.isEmpty()) {
            Entry entry = toList.pop();
            describe(entry.fiber(), "  ".repeat(Math.min(entry.level(), MAX_INDENT)), scheduler.thread(), text);
            pushAll(requireNonNull(children.get(entry.fiber())), entry.level() + 1, toList);
        }
        return text.toString();
    }

    private static void pushAll(List<Fiber> fibers, int level, Deque<Entry> stack) {
        for (int i = fibers.size() - 1; i >= 0; i--) {
            stack.push(new Entry(fibers.get(i), level));
        }
    }

    private static void describe(Fiber fiber, String indent, @Nullable Thread thread, StringBuilder text) {
        boolean running = Fibers.isRunning(fiber) && thread != null;
        String age = String.format(Locale.ROOT, "%.1f s old", Fibers.age(fiber).toMillis() / 1000.0);
        text.append(indent + fiber + " (" + (running ? "running" : state(fiber)) + ", " + age + ")\n");
        for (StackTraceElement call : AsyncTraces.chainOf(fiber, running ? thread : null)) {
            text.append(indent).append("\tat ").append(call).append('\n');
        }
    }

    private static String state(Fiber fiber) {
        if (!Fibers.isParked(fiber)) {
            return "ready";
        }
        Waiter waiter = Fibers.waiter(fiber);
        return waiter == null ? "sleeping" : "waiting for " + waiter.describe();
    }
}
