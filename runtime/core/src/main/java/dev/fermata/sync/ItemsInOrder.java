package dev.fermata.sync;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** First in, first out. */
final class ItemsInOrder<T> extends Items<T> {
    /** An item that came while there was no other. A queue whose taker keeps up needs nothing else. */
    private @Nullable T front;

    /** The items behind that. */
    private final ArrayDeque<T> line = new ArrayDeque<>(1);

    /** The items that come before both: they were given back, or passed over. */
    private @Nullable TreeMap<Long, T> ahead;

    /** The number of the first item that is not ahead. */
    private long head;

    @Override
    long added() {
        return head + line.size() + (front == null ? 0 : 1);
    }

    @Override
    void add(T item) {
        if (size == 0) {
            front = item;
        } else {
            line.addLast(item);
        }
        size++;
    }

    @Override
    T remove(int position) {
        size--;
        if (position > 0 || ahead != null) {
            T item = removeAhead(position);
            if (item != null) {
                return item;
            }
        }
        lastRemoved = head++;
        return removeFirst();
    }

    private T removeFirst() {
        T first = front;
        front = null;
        return first != null ? first : line.removeFirst();
    }

    /** Returns null if the item is the first of those that are not ahead. */
    private @Nullable T removeAhead(int position) {
        Map<Long, T> early = ahead();
        while (early.size() < position) {
            early.put(head++, removeFirst());
        }
        if (early.size() == position) {
            return null;
        }
        Iterator<Long> numbers = early.keySet().iterator();
        for (int i = 0; i <= position; i++) {
            lastRemoved = numbers.next();
        }
        T item = early.remove(lastRemoved);
        if (early.isEmpty()) {
            ahead = null;
        }
        return item;
    }

    @Override
    void putBack(long number, T item) {
        ahead().put(number, item);
        size++;
    }

    private Map<Long, T> ahead() {
        if (ahead == null) {
            ahead = new TreeMap<>();
        }
        return ahead;
    }
}
