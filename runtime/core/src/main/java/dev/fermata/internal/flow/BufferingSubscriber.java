package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.done;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.bridge.StreamWait;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.loop.BodyFamily;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a publisher's signals on any thread, holds it to the protocol, and queues its items on one loop. After the first
 * request, the subscription is used only on that loop. It is never used under the lock.
 */
final class BufferingSubscriber<T> implements Flow.Subscriber<T> {
    final Scheduler scheduler;
    final AsyncQueue<T> items = new AsyncQueue<>();

    final BodyFamily family;
    private final TaskTree tree;
    private final int prefetch;
    private final Consumer<? super T> onDiscard;
    private final Runnable readNews = this::readNews;

    /** How many items have ever been requested. It grows on the loop, but for the first request. */
    private volatile long requested;

    /** How many have been accepted. Signals come one at a time, so only one thread at a time uses it. */
    private long received;

    /** The loop's thread while it is calling the publisher, if the items that come meanwhile may skip the lock. */
    private @Nullable Thread caller;

    /** How many items have reached the queue. Only the loop uses it. */
    private long queued;

    /** Items that came inside a request of {@link #poll}. They are older than any in the queue, and cheaper to take. */
    private final Queue<T> batch = new ArrayDeque<>();

    private boolean isBatching;

    /** Who is in {@link #untilReadable}, if anybody. */
    private @Nullable Continuation<Void> reader;

    private boolean isClosed;

    // Guarded by the lock.
    private final Queue<T> arrived = new ArrayDeque<>();
    private Flow.@Nullable Subscription subscription;
    private boolean subscribed;
    private boolean ended;
    private boolean broken;
    private @Nullable Throwable failure;
    private boolean endSeen;
    private boolean isCancelled;
    private boolean left;
    private boolean newsPosted;

    /** Set under the lock while items are in {@link #arrived}, and once no more are wanted. */
    private volatile boolean needsLock;

    BufferingSubscriber(Fiber task, int prefetch, Consumer<? super T> onDiscard) {
        this.prefetch = prefetch;
        this.onDiscard = onDiscard;
        scheduler = Scheduler.of(task);
        family = new BodyFamily(task, Locals.capture(task));
        tree = Fibers.treeOf(task);
        requested = prefetch;
    }

    void subscribe(BiConsumer<Flow.Subscriber<T>, BodyFamily> start) {
        family.subscribe(() -> callPublisher(() -> start.accept(this, family)));
    }

    @Override
    public void onSubscribe(Flow.Subscription offered) {
        checkNotNull(offered, "subscription");
        boolean isWanted;
        synchronized (this) {
            isWanted = !subscribed && !isCancelled && !broken;
            subscribed = true;
            if (isWanted && !ended) {
                subscription = offered;
            }
        }
        if (!isWanted) {
            offered.cancel();
            return;
        }
        // A source that drops what nobody has asked for may send its first item as soon as this returns.
        try {
            offered.request(prefetch);
        } catch (Throwable thrown) {
            breakOff(thrown);
        }
    }

    @Override
    public void onNext(T item) {
        checkNotNull(item, "item");
        if (caller == Thread.currentThread() && !needsLock && received < requested) {
            received++;
            queued++;
            var unused = isBatching ? batch.add(item) : items.offer(item);
            return;
        }
        boolean wasWanted;
        boolean wasRequested;
        synchronized (this) {
            wasWanted = !left && !broken;
            wasRequested = received < requested && !ended;
            if (wasWanted && wasRequested) {
                received++;
                arrived.add(item);
                needsLock = true;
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
            needsLock = true;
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
            needsLock = true;
        }
        reportUnseen(unseen);
        tellLoop();
    }

    private void tellLoop() {
        if (scheduler.runIfOnThread(readNews, tree)) {
            return;
        }
        synchronized (this) {
            if (newsPosted) {
                return;
            }
            newsPosted = true;
        }
        if (!scheduler.inbox().post(Inbox.NEWS, readNews)) {
            cancel(Runnable::run);
        }
    }

    private void readNews() {
        flush();
        boolean isOver;
        boolean isUnwanted;
        synchronized (this) {
            newsPosted = false;
            while (!left && !arrived.isEmpty()) {
                // That only queues a waiter, so no foreign code runs under the lock.
                items.offer(arrived.remove());
                queued++;
            }
            isUnwanted = left || broken;
            isOver = ended || isUnwanted;
            needsLock = isOver;
        }
        if (isOver) {
            isClosed = true;
            items.close();
        }
        if (isOver || items.size() > 0) {
            wakeReader();
        }
        if (isUnwanted) {
            cancel(family::unsubscribe);
        }
    }

    /** The next item, if there is one by now. It can't be given back. */
    @Nullable
    T poll() {
        if (batch.isEmpty()) {
            isBatching = items.size() == 0;
            requestMore();
            isBatching = false;
        }
        return batch.isEmpty() ? items.poll() : batch.remove();
    }

    /** For a reader that leaves if it is cancelled: waits for an item or the end, and passes a cancel on at once. */
    Coroutine<Void> untilReadable() {
        if (items.size() > 0 || isClosed) {
            return done();
        }
        return StreamWait.forItem(family, waiting -> {
            reader = waiting;
            waiting.onCancel(() -> cancel(Runnable::run));
        });
    }

    @SuppressWarnings("NullAway") // Null is the only Void.
    private void wakeReader() {
        Continuation<Void> waiting = reader;
        reader = null;
        if (waiting != null) {
            waiting.resume(null);
        }
    }

    /** Moves the batch to the queue, which must be done before anything else is put there or taken. */
    void flush() {
        isBatching = false;
        while (!batch.isEmpty()) {
            items.offer(batch.remove());
        }
    }

    /** Tops the requests up to the prefetch, once most of it has been taken. */
    void requestMore() {
        long outstanding = requested - queued + batch.size() + items.size();
        if (outstanding > prefetch / 4) {
            return;
        }
        Flow.Subscription source;
        synchronized (this) {
            source = broken ? null : subscription;
        }
        if (source != null) {
            long more = prefetch - outstanding;
            requested = queued + prefetch - batch.size() - items.size();
            callPublisher(() -> source.request(more));
        }
    }

    private void cancel(Consumer<Runnable> how) {
        Flow.Subscription source;
        synchronized (this) {
            source = subscription;
            subscription = null;
            isCancelled = true;
        }
        if (source != null) {
            scheduler.runGuarded(() -> how.accept(source::cancel), "Cancelling a subscription");
        }
    }

    private void callPublisher(Runnable call) {
        caller = Thread.currentThread();
        try {
            call.run();
        } catch (Throwable thrown) {
            breakOff(thrown);
        } finally {
            caller = null;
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
        flush();
        List<T> late;
        Throwable unseen;
        synchronized (this) {
            unseen = left || endSeen ? null : failure;
            left = true;
            needsLock = true;
            late = List.copyOf(arrived);
            arrived.clear();
        }
        cancel(family::unsubscribe);
        family.close();
        isClosed = true;
        items.close();
        wakeReader();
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
                    () -> scheduler.hooks().report("A publisher failed, and nobody was reading it", thrown, null);
            if (!scheduler.runOnLoop(report)) {
                report.run();
            }
        }
    }
}
