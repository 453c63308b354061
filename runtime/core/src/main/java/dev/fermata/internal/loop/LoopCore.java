package dev.fermata.internal.loop;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.ContextSwapper;
import dev.fermata.internal.driver.ThreadDriver;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.SchedulerHooks;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.inspect.SlowSteps;
import dev.fermata.internal.monitor.Monitors;
import dev.fermata.internal.primitive.ApiAccess;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Connects a scheduler to its loop, to the API's exception types, and to the futures that the loop has handed out. */
public final class LoopCore implements SchedulerHooks {
    /** The loops that have started and not ended, oldest first. */
    private static final Set<Scheduler> LIVE = Collections.synchronizedSet(new LinkedHashSet<>());

    public final Loop loop;
    public final Scheduler scheduler;
    final boolean debug = Boolean.getBoolean("fermata.debug");

    /** For each future that stands for a task which has not ended, the remote task of that. */
    public final IdentityHashMap<Object, RemoteTask<?>> remoteTasks = new IdentityHashMap<>(0);

    /** The family that is cancelling its subscription just now. */
    @Nullable
    BodyFamily cancelling;

    /** For each failed task, how many calls of {@code waitAny} and {@code waitAll} may yet return it. */
    public final IdentityHashMap<Completion, Integer> watchedFailures = new IdentityHashMap<>(0);

    private final CompletableFuture<@Nullable Void> ending = new CompletableFuture<>();

    /** The failure that was traced last, so that one that climbs many frames is looked at only once. */
    private @Nullable WeakReference<Throwable> lastTraced;

    /** For a test, what takes the reports that would be printed. */
    public volatile @Nullable Consumer<ExceptionContext> unhandled;

    private @Nullable LoopSignals signals;

    /** Whether Fermata has picked it for a framework's work, so that no code of the user's will shut it down. */
    volatile boolean servesFrameworks;

    public LoopCore(Loop loop, Clock clock) {
        this.loop = loop;
        scheduler = new Scheduler(this, clock);

        Carriers.searchApplication();
        if (debug) {
            scheduler.setWatcher(new SlowSteps(this));
        }
    }

    LoopCore lentToFrameworks() {
        if (!servesFrameworks) {
            servesFrameworks = true;
        }
        return this;
    }

    public static LoopCore of(Scheduler scheduler) {
        return (LoopCore) scheduler.hooks();
    }

    public static LoopCore of(Loop loop) {
        return of(ApiAccess.get().schedulerOf(loop));
    }

    public static List<Scheduler> live() {
        return List.copyOf(LIVE);
    }

    /** Starts a loop that runs until it is shut down. */
    public static LoopCore onDaemonThread(String name) {
        return onDaemonThread(name, Nanos.FOREVER);
    }

    /** As above, with a thread that ends when it has been idle for so long. */
    static LoopCore onDaemonThread(String name, long maxIdleNanos) {
        Loop loop = Loop.create();
        LoopCore core = LoopCore.of(loop);
        ThreadDriver.startDaemon(core.scheduler, ThreadPool.daemons(name), maxIdleNanos);
        return core;
    }

    /** Asks for the cleanup of each to start, and returns the future of their ends. Safe from any thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback can't fail.
    public static CompletableFuture<@Nullable Void> shutdownAll(List<LoopCore> cores) {
        List<Scheduler> schedulers = new ArrayList<>();
        CompletableFuture<?>[] endings = new CompletableFuture<?>[cores.size()];
        for (LoopCore core : cores) {
            endings[schedulers.size()] = core.ending;
            schedulers.add(core.scheduler);
            core.scheduler.inbox().refuse(Inbox.TASK);
        }
        // Only now may one start, since its calls look at whether the others are ending too.
        for (LoopCore core : cores) {
            core.scheduler.inbox().post(Inbox.NEWS, () -> core.scheduler.setShutdownRequested(true));
        }
        CompletableFuture<@Nullable Void> own = new LoopFuture<@Nullable Void>(schedulers, null);
        CompletableFuture.allOf(endings)
                .whenComplete((nothing, wrapped) -> complete(own, wrapped == null ? null : wrapped.getCause()));
        return own;
    }

    /** See {@link Loop#setSignalHandler}. */
    public synchronized void setSignalHandler(String name, @Nullable Runnable handler) {
        if (handler != null && scheduler.hasEnded()) {
            throw refusal();
        }
        if (signals == null) {
            signals = new LoopSignals(scheduler);
        }
        signals.set(name, handler);
    }

    private synchronized void giveSignalsBack() {
        if (signals != null) {
            signals.removeAll();
        }
    }

    /** What to throw at somebody who brings work too late. */
    public RejectedExecutionException refusal() {
        return new RejectedExecutionException("The loop is shutting down or has ended");
    }

    @Override
    public void startCarrying(@Nullable Fiber justRan) {
        ContextSwapper.start(scheduler, justRan);
    }

    @Override
    public void started() {
        LIVE.add(scheduler);
        if (isJfrOn()) {
            Monitors.recordSteps(scheduler);
        }
        lookForMonitors();
    }

    /** The JDK sets these properties as it starts JFR or a JMX connector. Any other way to ask would load their classes. */
    @Override
    public void lookForMonitors() {
        if (isJfrOn()) {
            Monitors.startJfr(LoopCore::live);
        }
        if (isOn("fermata.jmx", "java.rmi.server.randomIDs")) {
            Monitors.startJmx();
        }
    }

    private static boolean isJfrOn() {
        return isOn("fermata.jfr", "jdk.jfr.repository");
    }

    private static boolean isOn(String setting, String sign) {
        String chosen = System.getProperty(setting);
        return chosen != null ? Boolean.parseBoolean(chosen) : System.getProperty(sign) != null;
    }

    /** Tells the monitors of a report that is on its way to the exception handler. */
    public void monitor(ExceptionContext report) {
        lookForMonitors();
        if (isJfrOn()) {
            Monitors.recordFailure(report);
        }
    }

    @Override
    public void ended(@Nullable Throwable reason) {
        LIVE.remove(scheduler);
        giveSignalsBack();
        complete(ending, reason);
    }

    private static void complete(CompletableFuture<@Nullable Void> future, @Nullable Throwable reason) {
        if (reason == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(reason);
        }
    }

    @Override
    public Throwable newCancellation(@Nullable Fiber waiting) {
        Throwable cancellation = ApiAccess.get().newCancellation();
        if (waiting != null) {
            cancellation.setStackTrace(AsyncTraces.waitingAt(waiting));
        }
        return cancellation;
    }

    @Override
    public boolean isCancellation(Throwable failure) {
        return failure instanceof CancelledError;
    }

    @Override
    public void trace(Throwable failure, Fiber fiber, Origin origin) {
        if (isCancellation(failure)
                || failure instanceof OutOfMemoryError
                || (lastTraced != null && lastTraced.refersTo(failure))) {
            return;
        }
        AsyncTraces.splice(failure, fiber, origin);
        lastTraced = new WeakReference<>(failure);
    }

    @Override
    public StackTraceElement[] stuckAt(Fiber fiber) {
        return AsyncTraces.stuckAt(fiber);
    }

    @Override
    public void reportSuppressed(Throwable cancellation, Object task) {
        for (Throwable failure : ApiAccess.get().takeSuppressed((CancelledError) cancellation)) {
            if (failure instanceof CancelledError interruptedCleanup) {
                reportSuppressed(interruptedCleanup, task);
            } else {
                report("The cleanup of cancelled task " + task + " failed", failure, task);
            }
        }
    }

    @Override
    public void report(String message, @Nullable Throwable failure, @Nullable Object future) {
        try {
            loop.callExceptionHandler(new ExceptionContext(
                    message, Optional.ofNullable(failure), Optional.ofNullable((Awaitable<?>) future)));
        } catch (Throwable unprintable) {
            // Not even System.err works, so there is nobody left to tell, and the other tasks may still get on.
        }
    }
}
