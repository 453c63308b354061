package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.ContextSupport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something under Mutiny's cleanup operators that must end before they run: an async body, or a call of a database session.
 * See {@link CleanupOperator}.
 */
public final class Work {
    /** Each operator passes {@code context()} on to its subscriber, so those on the way can put themselves in here. */
    private static final ThreadLocal<@Nullable Work> ASKING = new ThreadLocal<>();

    /** The subscriber's. */
    public final Context context;

    private final List<CleanupOperator<?>> operators = new ArrayList<>(0);
    private final List<TimeoutOperator<?>> timeouts = new ArrayList<>(0);

    // Guarded by the lock.
    private boolean hasEnded;
    private @Nullable Runnable releaseTimeouts;

    /** Finds the operators that the subscriber leads to. An operator that shares its source, such as memoize, hides its own. */
    public Work(ContextSupport subscriber) {
        ASKING.set(this);
        try {
            context = subscriber.context();
        } finally {
            ASKING.set(null);
        }
    }

    static void found(CleanupOperator<?> operator) {
        Work asking = ASKING.get();
        if (asking != null) {
            asking.operators.add(operator);
        }
    }

    static void found(TimeoutOperator<?> timeout) {
        Work asking = ASKING.get();
        if (asking != null) {
            asking.timeouts.add(timeout);
        }
    }

    /** Has the timeouts wait for {@link #ended}. It is for a body, whose await finds it in another way. */
    public synchronized void cancelled() {
        if (!hasEnded && releaseTimeouts == null && !timeouts.isEmpty()) {
            releaseTimeouts = new Cancellers(context, null, timeouts).holdFirmly();
        }
    }

    /** Who waits for its cleanup, if it is cancelled now. */
    Cancellers cancellers() {
        Cancellers known = OperatorCleanup.cancellersOf(context);
        return known != null ? known : new Cancellers(context, AwaitContext.parentIn(context), timeouts);
    }

    /**
     * Makes the operators wait for {@link #ended}, or returns false if one has been cancelled and the work must not start.
     *
     * @param cancel is run when one of them is cancelled
     */
    public boolean start(Runnable cancel) {
        boolean isWanted = join(cancel);
        if (!isWanted) {
            ended();
        }
        return isWanted;
    }

    /** As {@link #start}, for work that has begun. Those that have been cancelled wait for it too. */
    boolean join(Runnable cancel) {
        if (HibernateUnis.isInUse()) {
            timeouts.forEach(TimeoutOperator::noteSession);
        }
        boolean isWanted = true;
        for (CleanupOperator<?> operator : operators) {
            isWanted &= operator.add(this, cancel);
        }
        return isWanted;
    }

    /** Called after its last signal. */
    public void ended() {
        for (CleanupOperator<?> operator : operators) {
            operator.remove(this);
        }
        Runnable release;
        synchronized (this) {
            hasEnded = true;
            release = releaseTimeouts;
            releaseTimeouts = null;
        }
        if (release != null) {
            release.run();
        }
    }
}
