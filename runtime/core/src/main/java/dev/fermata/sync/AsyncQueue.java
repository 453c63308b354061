package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes items from task to task, first in, first out, and serves its waiters in the same way. No cancel loses or
 * doubles an item. As an iterator it ends when it is closed and empty. It belongs to the first loop that uses it,
 * unless it is {@link #shared}.
 *
 * @param <T> the type of its items, which are never null
 */
public final class AsyncQueue<T> implements AsyncIterator<T> {
    private final Channel<T> channel;

    /** Makes one with no bound. */
    public AsyncQueue() {
        this(Integer.MAX_VALUE);
    }

    /**
     * Makes one that holds at most this many items.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public AsyncQueue(int capacity) {
        this(new LocalChannel<>(capacity, new ItemsInOrder<>()));
    }

    private AsyncQueue(Channel<T> channel) {
        this.channel = channel;
    }

    /**
     * Makes one that holds at most this many items, for the tasks of any number of loops. Any thread may call its methods,
     * so {@link #offer} and {@link #poll} also connect it to code that has no loop.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public static <T> AsyncQueue<T> shared(int capacity) {
        return new AsyncQueue<>(new SharedChannel<>(capacity));
    }

    /** Makes one with no bound, whose least item is taken first. Equal items stay in their order of arrival. */
    public static <T> AsyncQueue<T> priority(Comparator<? super T> order) {
        return priority(order, Integer.MAX_VALUE);
    }

    /**
     * As {@link #priority(Comparator)}, for at most this many items.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public static <T> AsyncQueue<T> priority(Comparator<? super T> order, int capacity) {
        return new AsyncQueue<>(new LocalChannel<>(capacity, new ItemsByPriority<T>(requireNonNull(order, "order"))));
    }

    /**
     * Waits for room, and adds the item. If that is cancelled, it adds nothing. Awaiting this throws {@link
     * IllegalStateException} if the queue is closed by then.
     */
    public Coroutine<Void> put(T item) {
        return channel.put(requireNonNull(item, "item"));
    }

    /** Waits for the next item. Awaiting this throws {@link IllegalStateException} once the queue is closed and empty. */
    public Coroutine<T> take() {
        return channel.take(false);
    }

    /** As {@link #take}, but returns nothing once the queue is closed and empty. */
    @Override
    public Coroutine<Optional<T>> next() {
        return channel.take(true);
    }

    /** Adds the item if {@link #put} would not wait or throw, and otherwise returns false. */
    public boolean offer(T item) {
        requireNonNull(item, "item");
        return channel.offer(item);
    }

    /** Takes the next item if {@link #take} would not wait or throw, and otherwise returns null. */
    public @Nullable T poll() {
        return channel.poll();
    }

    /** How many items have been put and not yet taken. */
    public int size() {
        return channel.size();
    }

    /**
     * Says that the work on one item is finished, for {@link #join}.
     *
     * @throws IllegalStateException if it is called more often than items were put
     */
    public void taskDone() {
        channel.taskDone();
    }

    /** Waits until {@link #taskDone} has been called for each item that was put. */
    @Async
    public Coroutine<Void> join() {
        return channel.join();
    }

    /** Refuses further items, also those of waiting putters. The items that it holds can still be taken. */
    public void close() {
        channel.close(null);
    }

    /**
     * As {@link #close()}, for a producer that has failed: after the items that are left, each {@link #take} and {@link #next}
     * throws this very object. Only the first close counts.
     */
    public void close(Throwable failure) {
        requireNonNull(failure, "failure");
        // Here the failure leaves the task that made it.
        Fibers.traceInRunning(failure);
        channel.close(failure);
    }
}
