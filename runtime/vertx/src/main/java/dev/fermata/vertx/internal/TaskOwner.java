package dev.fermata.vertx.internal;

import dev.fermata.Loop;
import dev.fermata.adapter.Adapters;
import io.vertx.core.Closeable;
import io.vertx.core.Completable;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A verticle instance, or a {@code Vertx} for its other contexts. As it closes, it cancels their tasks and waits for them. */
@SuppressWarnings("overloads") // One close() for each major version.
final class TaskOwner implements Closeable {
    private static final Map<Object, TaskOwner> OPEN = new ConcurrentHashMap<>();

    private final Object closeFuture;
    private final ScheduledExecutorService eventLoop;
    private final Map<Context, Loop> workerLoops = new HashMap<>();
    private final CompletableFuture<Boolean> tasksEnded = new CompletableFuture<>();
    private volatile boolean isClosing;
    private volatile boolean isClosed;

    private TaskOwner(Object closeFuture, ScheduledExecutorService eventLoop) {
        this.closeFuture = closeFuture;
        this.eventLoop = eventLoop;
    }

    /** The owner of the context's tasks. This is called around every step, and is then one look-up. */
    static TaskOwner of(Context context) {
        Object closeFuture = Contexts.closeFuture(context);
        TaskOwner known = OPEN.get(closeFuture);
        return known != null ? known : open(closeFuture, context);
    }

    private static TaskOwner open(Object closeFuture, Context context) {
        TaskOwner made = new TaskOwner(closeFuture, Contexts.eventLoop(context));
        TaskOwner rival = OPEN.putIfAbsent(closeFuture, made);
        if (rival != null) {
            return rival;
        }
        if (Contexts.addCloseHook(closeFuture, made)) {
            CloseOrder.closeClientsAfter(made.tasksEnded, closeFuture);
        } else {
            // A late callback, such as a close handler, must not start a task that outlives the verticle either.
            made.cancelTasks(() -> {});
        }
        return made;
    }

    /** Null if the context has none and is past running one. */
    synchronized @Nullable Loop workerLoop(Context root) {
        Loop loop = isClosed ? null : workerLoops.get(root);
        if (loop == null && !isClosing) {
            loop = Adapters.loopOn(new WorkerHost(root, () -> isClosed));
            workerLoops.put(root, loop);
        }
        return loop;
    }

    @Override
    public void close(Completable<Void> closed) {
        cancelTasks(() -> closed.succeed());
    }

    /** What Vert.x 4.5 calls. */
    public void close(Promise<Void> closed) {
        cancelTasks(() -> closed.complete());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
    private void cancelTasks(Runnable then) {
        isClosing = true;
        Adapters.<Object>cancelTasks(
                        VertxContextCarrier.class, state -> closeFuture.equals(Contexts.closeFuture((Context) state)))
                .whenComplete((nothing, never) -> finish(then));
    }

    /** Vert.x goes on to interrupt the context's worker, so that must not be the thread that tells it. */
    private void finish(Runnable then) {
        Runnable last = () -> {
            isClosed = true;
            OPEN.remove(closeFuture, this);
            tasksEnded.complete(true);
            then.run();
        };
        try {
            eventLoop.execute(last);
        } catch (RejectedExecutionException shutDown) {
            last.run();
        }
    }
}
