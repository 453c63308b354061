package dev.fermata.internal.engine;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The world around a loop. This class is the real one, and the test kit has subclasses that take its choices over. */
public class Environment {
    static final Environment REAL = new Environment();

    /** Until a loop has been given another, nobody need look for the running loop. */
    @SuppressWarnings("NonFinalStaticField")
    private static volatile boolean anyOther;

    protected Environment() {}

    /** That of the running loop, or else the real one. */
    public static Environment current() {
        Scheduler running = anyOther ? Scheduler.running() : null;
        return running == null ? REAL : running.environment();
    }

    /** Puts a loop that has yet to start in this environment. */
    public final void surround(Scheduler scheduler) {
        anyOther = true;
        scheduler.environment = this;
    }

    /** Whether a seed must decide all that happens, so that no thread, process or garbage collector may have a say. */
    public boolean isSimulated() {
        return false;
    }

    /** Where a job for another thread goes. */
    public Executor executor(Executor real) {
        return real;
    }

    /** What runs on another thread for a user's blocking call. */
    public <T extends @Nullable Object> Callable<T> blockingCall(Callable<T> call) {
        return call;
    }

    /** What runs for a callback that the running code registers. */
    public Runnable callback(Runnable callback) {
        return callback;
    }

    /** What is awaited for the body of an adapted method, given how to discard its value. */
    public Frame body(Frame body, Consumer<?> onDiscard) {
        return body;
    }

    /** Whether the running task must yield before it takes an answer that is ready. */
    public boolean delaysAnswer() {
        return false;
    }

    /** Whether it must suspend for one. If so, the delivery runs after its step. */
    public boolean deliversLater(Runnable delivery) {
        return false;
    }
}
