package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.library.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Headroom;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.inspect.AsyncTraces;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One wait for a callback. Any thread may end it, and its lock decides who was first. */
final class Callback<T extends @Nullable Object> extends Waiter implements Continuation<T> {
    private enum State {
        WAITING,
        ENDED,
        CANCELLED,
        TAKEN
    }

    private final Scheduler scheduler;
    private final String description;
    private State state = State.WAITING;
    private @Nullable Object value;
    private @Nullable Throwable failure;

    /** The thread that is inside {@code start}, if any. */
    private @Nullable Thread starter = Thread.currentThread();

    /** Values to discard that came before {@code start} had had the chance to say how. */
    private @Nullable List<@Nullable Object> early;

    private @Nullable Runnable stop;
    private @Nullable Releasing release;

    /** The release is for values that it drops, unless {@code start} names another. */
    Callback(Scheduler scheduler, String description, @Nullable Releasing release) {
        this.scheduler = scheduler;
        this.description = description;
        this.release = release;
    }

    /** Calls {@code start}, and waits until the callback has come. */
    @Async
    Coroutine<T> run(Consumer<? super Callback<T>> start, boolean handedOn) {
        if (!start(start)) {
            scheduler.callbacksAwaited++;
            try {
                await(park(this));
            } finally {
                scheduler.callbacksAwaited--;
            }
        }
        Object taken = value;
        Throwable thrown = failure;
        forget();
        if (thrown != null) {
            AsyncTraces.appendAwaits(thrown, Fibers.current(), handedOn);
            throw Unchecked.rethrow(thrown);
        }
        return result(Unchecked.<T>cast(taken));
    }

    /** Returns whether the wait is over already. */
    private boolean start(Consumer<? super Callback<T>> start) {
        try {
            start.accept(this);
        } catch (Throwable thrown) {
            endStart();
            stop = null;
            abort();
            if (failure == thrown) {
                failure = null;
            }
            cancelled();
            throw thrown;
        }
        return endStart();
    }

    private boolean endStart() {
        List<@Nullable Object> toDiscard;
        boolean ended;
        synchronized (this) {
            starter = null;
            toDiscard = early;
            early = null;
            ended = state == State.ENDED;
        }
        if (toDiscard != null) {
            toDiscard.forEach(this::discardNow);
        }
        return ended;
    }

    @Override
    public boolean resume(T result) {
        if (end(result, null)) {
            return true;
        }
        synchronized (this) {
            if (starter != null) {
                early = early == null ? new ArrayList<>() : early;
                early.add(result);
                return false;
            }
        }
        if (release != null && !scheduler.runOnLoop(() -> discardNow(result))) {
            discardNow(result);
        }
        return false;
    }

    @Override
    public boolean fail(Throwable thrown) {
        requireNonNull(thrown, "failure");
        if (starter != Thread.currentThread()) {
            // Here the failure may be leaving another task, which made it.
            Fibers.traceInRunning(thrown);
        }
        return end(null, thrown);
    }

    private boolean end(@Nullable Object result, @Nullable Throwable thrown) {
        if (starter == null) {
            Headroom.require();
        }
        synchronized (this) {
            if (state != State.WAITING) {
                return false;
            }
            state = State.ENDED;
            value = result;
            failure = thrown;
            if (starter != null) {
                return true;
            }
        }
        Runnable news = this::wake;
        if (!scheduler.runWithHeadroom(news, true)) {
            // A loop that refuses this has lost its host, and gives the value back as it is abandoned.
            scheduler.inbox.post(Inbox.NEWS, news);
        }
        return true;
    }

    @Override
    public void onCancel(Runnable action) {
        checkStarting("onCancel");
        Runnable earlier = stop;
        requireNonNull(action, "stop");
        stop = earlier == null
                ? action
                : () -> {
                    scheduler.runGuarded(earlier, "onCancel");
                    action.run();
                };
    }

    @Override
    public void onDiscard(Consumer<? super T> action) {
        checkStarting("onDiscard");
        requireNonNull(action, "release");
        release = dropped -> action.accept(Unchecked.<T>cast(dropped));
    }

    private void checkStarting(String method) {
        if (starter != Thread.currentThread()) {
            throw new IllegalStateException(method + "() was called too late to be sure of its effect. Call it inside"
                    + " the lambda that you passed to suspend().");
        }
    }

    @Override
    public String describe() {
        return description;
    }

    /** What takes back its value. */
    @Nullable
    Releasing source() {
        return release;
    }

    @Override
    protected synchronized boolean abort() {
        if (state == State.WAITING) {
            state = State.CANCELLED;
        }
        return true;
    }

    @Override
    protected void cancelled() {
        abort();
        State ending = state;
        Object overtaken = value;
        Throwable thrown = failure;
        Runnable action = stop;
        forget();
        if (ending == State.CANCELLED && action != null) {
            scheduler.runGuarded(action, "Cancelling " + description);
        } else if (thrown != null) {
            reportUnseen(thrown);
        } else if (ending == State.ENDED) {
            discardNow(overtaken);
        }
    }

    @Override
    protected void killed(boolean wasParked) {
        scheduler.callbacksAwaited--;
        stop = null;
        release = null;
        cancelled();
    }

    /** Reports a failure that its waiter will never get, unless it only says that the work was cancelled. */
    void reportUnseen(Throwable thrown) {
        if (!(thrown instanceof CancellationException || thrown instanceof CancelledError)) {
            scheduler.host.report(
                    "The waiter of " + description + " had left when that failed", thrown, scheduler.currentFiber());
        }
    }

    /** It needs no lock: the wait has ended, and other threads only ask whether it has. */
    private void forget() {
        state = State.TAKEN;
        value = null;
        failure = null;
        stop = null;
    }

    private void discardNow(@Nullable Object dropped) {
        Releasing source = release;
        if (source != null) {
            scheduler.runGuarded(() -> source.discard(dropped), "Discarding a value");
        }
    }
}
