package dev.fermata.mutiny;

import dev.fermata.Outcome;
import dev.fermata.adapter.Await;
import dev.fermata.mutiny.internal.AwaitContext;
import dev.fermata.mutiny.internal.OperatorCleanup;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/** One await of a {@code Uni}. Its signals may come from any thread. */
final class UniWaiter<T extends @Nullable Object> extends Await<Uni<T>, T> implements UniSubscriber<T> {

    /** Made when it is first asked for, which most Unis never do. */
    private volatile @Nullable AwaitContext context;

    private @Nullable UniSubscription subscription;
    private boolean cancelled;

    /** The outcome is held back until the call of subscribe returns, so that a second one can still fail the await. */
    private boolean subscribing = true;

    private @Nullable Outcome<T> outcome;

    @Override
    protected void subscribe(Uni<T> uni) {
        try {
            uni.subscribe().withSubscriber(this);
        } catch (Throwable failure) {
            onFailure(failure);
            stop();
        }
        Outcome<T> early;
        synchronized (this) {
            subscribing = false;
            early = outcome;
        }
        if (early != null) {
            deliver(early);
        }
    }

    @Override
    public synchronized Context context() {
        if (context == null) {
            context = TaskContext.of(asParent());
        }
        return context.copy;
    }

    private void writeContextBack() {
        AwaitContext used = context;
        if (used != null) {
            used.writeBack();
        }
    }

    @Override
    public void onSubscribe(UniSubscription offered) {
        boolean unwanted;
        synchronized (this) {
            unwanted = cancelled || subscription != null;
            if (!unwanted) {
                subscription = offered;
            }
        }
        if (unwanted) {
            offered.cancel();
        }
    }

    /** Mutiny has no way to release an item. */
    @Override
    protected void discard(T item) {}

    @Override
    protected void stop() {
        UniSubscription current;
        synchronized (this) {
            cancelled = true;
            current = subscription;
        }
        if (current != null) {
            OperatorCleanup.track(asParent(), current::cancel);
        }
        writeContextBack();
    }

    @Override
    public void onItem(T item) {
        end(new Outcome.Success<>(item));
    }

    @Override
    public void onFailure(@Nullable Throwable failure) {
        end(new Outcome.Failure<>(failure != null ? failure : new NullPointerException("The Uni failed with null")));
    }

    private void end(Outcome<T> signal) {
        Outcome<T> latest;
        synchronized (this) {
            latest = outcome == null ? signal : new Outcome.Failure<>(endedTwice(outcome, signal));
            outcome = latest;
            if (subscribing) {
                return;
            }
        }
        deliver(latest);
    }

    private static Throwable endedTwice(Outcome<?> first, Outcome<?> second) {
        Throwable broken = new IllegalStateException("The Uni ended twice. It may send one item or one failure.");
        if (first instanceof Outcome.Failure<?> failure) {
            broken.addSuppressed(failure.exception());
        }
        if (second instanceof Outcome.Failure<?> failure) {
            broken.addSuppressed(failure.exception());
        }
        return broken;
    }

    private void deliver(Outcome<T> signal) {
        writeContextBack();
        if (signal instanceof Outcome.Success<T> success) {
            resume(success.value());
        } else if (signal instanceof Outcome.Failure<T> failure && !fail(failure.exception())) {
            Infrastructure.handleDroppedException(failure.exception());
        }
    }
}
