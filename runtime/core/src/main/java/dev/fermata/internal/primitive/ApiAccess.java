package dev.fermata.internal.primitive;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Scheduler;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the library needs of the API's classes and users must not have. {@link Loop} supplies it as it is initialised. */
public abstract class ApiAccess {
    @SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Loop installs it.
    private static ApiAccess installed;

    protected ApiAccess() {}

    public static void install(ApiAccess access) {
        installed = access;
    }

    public static ApiAccess get() {
        if (installed == null) {
            initialiseLoop();
        }
        return installed;
    }

    private static void initialiseLoop() {
        try {
            MethodHandles.lookup().ensureInitialized(Loop.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    public abstract Scheduler schedulerOf(Loop loop);

    /** Finds the host finders of the calling thread's application. */
    public abstract void searchHostFinders();

    /** The loop that a host finder has for the calling code, or a new one if that runs on an event loop. */
    public abstract @Nullable Loop loopForCaller();

    /** Whether a host finder has this very loop for the calling code. */
    public abstract boolean isCallersLoop(Loop loop);

    public abstract Loop newLoop(Clock clock);

    /** Queues a task for a coroutine that has been claimed. */
    public abstract <T extends @Nullable Object> Task<T> newTask(
            Scheduler scheduler, Coroutine<T> claimed, @Nullable Locals locals);

    /** Makes one without walking the Java stack. */
    public abstract CancelledError newCancellation();

    /** The suppressed exceptions that no earlier call returned, since one error may end a whole chain of tasks. */
    public abstract List<Throwable> takeSuppressed(CancelledError cancel);
}
