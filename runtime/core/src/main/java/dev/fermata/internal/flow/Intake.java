package dev.fermata.internal.flow;

import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a publisher's signals on any thread, holds it to the protocol, and queues its items on one loop. The subscription is
 * used only on that loop, and never under the lock.
 */
final class Intake<T> implements Flow.Subscriber<T> {
    final Scheduler scheduler;
    final AsyncQueue<T> items = new AsyncQueue<>();

    private final int prefetch;
    private final Consumer<? super T> onDiscard;

    // Guarded by the lock.
    private final Queue<T> arrived = new ArrayDeque<>();
    private Flow.@Nullable Subscription subscription;
    private boolean subscribed;
    private int requested;
    private boolean ended;
    private boolean broken;
    private @Nullable Throwable failure;
    private boolean endSeen;
    private boolean left;
    private boolean newsPosted;

    /** Whether a request has had to wait for the subscription. Only the loop uses it. */
    private boolean owesRequest;

    Intake(Scheduler scheduler, int prefetch, Consumer<? super T> onDiscard) {
        this.scheduler = scheduler;
        this.prefetch = prefetch;
        this.onDiscard = onDiscard;
    }

    void subscribeTo(Flow.Publisher<T> publisher) {
        callPublisher(() -> publisher.subscribe(this));
    }

    @Override
    public void onSubscribe(Flow.Subscription offered) {
        checkNotNull(offered, "subscription");
        boolean isSecond;
        synchronized (this) {
            isSecond = subscribed;
            subscribed = true;
            if (!isSecond && !ended) {
                subscription = offered;
            }
        }
        if (isSecond) {
            offered.cancel();
        } else {
            tellLoop();
        }
    }

    @Override
    public void onNext(T item) {
        checkNotNull(item, "item");
        boolean wasWanted;
        boolean wasRequested;
        synchronized (this) {
            wasWanted = !left && !broken;
            wasRequested = requested > 0 && !ended;
            if (wasWanted && wasRequested) {
                requested--;
                arrived.add(item);
            }
        }
        if (wasWanted && wasRequested) {
            tellLoop();
            return;
        }
        Runnable discard = () -> discard(item);
        if (!scheduler.runOnLoop(discard)) {
            discard.run();
        }
        if (wasWanted) {
            breakOff(new IllegalStateException(
                    "The publisher sent an item that was not requested, or came after its end"));
        }
    }

    @Override
    public void onError(Throwable thrown) {
        checkNotNull(thrown, "failure");
        end(thrown);
    }

    @Override
    public void onComplete() {
        end(null);
    }

    private void end(@Nullable Throwable thrown) {
        boolean isSecond;
        boolean isUnwanted;
        synchronized (this) {
            isSecond = ended;
            isUnwanted = left || broken;
            ended = true;
            subscription = null;
            if (!isSecond && !isUnwanted) {
                failure = thrown;
            }
        }
        if (isUnwanted) {
            reportUnseen(thrown);
        } else if (isSecond) {
            breakOff(new IllegalStateException("The publisher signalled its end twice", thrown));
        } else {
            tellLoop();
        }
    }

    private void checkNotNull(@Nullable Object signal, String what) {
        if (signal == null) {
            NullPointerException violation = new NullPointerException("The publisher sent a null " + what);
            breakOff(violation);
            throw violation;
        }
    }

    /** Ends the stream with a fault of the publisher's, after the items that came before it. */
    @SuppressWarnings("ReferenceEquality") // It may come back out of the publisher that it was thrown at.
    private void breakOff(Throwable violation) {
        Throwable unseen = violation;
        synchronized (this) {
            if (violation == failure) {
                return;
            } else if (!broken && !left && !endSeen) {
                if (failure != null) {
                    violation.addSuppressed(failure);
                }
                failure = violation;
                unseen = null;
            }
            broken = true;
        }
        reportUnseen(unseen);
        tellLoop();
    }

    private void tellLoop() {
        if (scheduler.runIfOnThread(this::readNews, true)) {
            return;
        }
        synchronized (this) {
            if (newsPosted) {
                return;
            }
            newsPosted = true;
        }
        if (!scheduler.inbox.post(Inbox.NEWS, this::readNews)) {
            cancel();
        }
    }

    private void readNews() {
        boolean isOver;
        boolean isUnwanted;
        synchronized (this) {
            newsPosted = false;
            while (!left && !arrived.isEmpty()) {
                // That only queues a waiter, so no foreign code runs under the lock.
                items.offer(arrived.remove());
            }
            isUnwanted = left || broken;
            isOver = ended || isUnwanted;
        }
        if (isOver) {
            items.close();
        }
        if (isUnwanted) {
            cancel();
        } else if (owesRequest) {
            requestMore();
        }
    }

    /** Tops the requests up to the prefetch, once most of it has been taken. */
    void requestMore() {
        Flow.Subscription source;
        int more;
        synchronized (this) {
            source = subscription;
            owesRequest = !subscribed;
            int outstanding = requested + arrived.size() + items.size();
            if (source == null || broken || outstanding > prefetch / 4) {
                return;
            }
            more = prefetch - outstanding;
            requested += more;
        }
        callPublisher(() -> source.request(more));
    }

    private void cancel() {
        Flow.Subscription source;
        synchronized (this) {
            source = subscription;
            subscription = null;
        }
        if (source != null) {
            scheduler.runGuarded(source::cancel, "Cancelling a subscription");
        }
    }

    private void callPublisher(Runnable call) {
        try {
            call.run();
        } catch (Throwable thrown) {
            breakOff(thrown);
        }
    }

    /** Called when the consumer has had every item. */
    void throwIfFailed() {
        Throwable thrown;
        synchronized (this) {
            endSeen = true;
            thrown = left ? null : failure;
        }
        if (thrown != null) {
            AsyncTraces.appendAwaits(thrown, Fibers.current(), false);
            throw Unchecked.rethrow(thrown);
        }
    }

    /** The consumer wants no more. */
    void leave() {
        List<T> late;
        Throwable unseen;
        synchronized (this) {
            unseen = left || endSeen ? null : failure;
            left = true;
            late = List.copyOf(arrived);
            arrived.clear();
        }
        cancel();
        items.close();
        dropItemsIfLeft();
        late.forEach(this::discard);
        reportUnseen(unseen);
    }

    void dropItemsIfLeft() {
        synchronized (this) {
            if (!left) {
                return;
            }
        }
        for (T item = items.poll(); item != null; item = items.poll()) {
            discard(item);
        }
    }

    private void discard(T item) {
        scheduler.runGuarded(() -> onDiscard.accept(item), "Discarding an item");
    }

    private void reportUnseen(@Nullable Throwable thrown) {
        if (thrown != null && !(thrown instanceof CancellationException)) {
            Runnable report =
                    () -> scheduler.host.report("A publisher failed, and nobody was reading it", thrown, null);
            if (!scheduler.runOnLoop(report)) {
                report.run();
            }
        }
    }
}
