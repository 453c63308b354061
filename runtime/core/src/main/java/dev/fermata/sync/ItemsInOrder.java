package dev.fermata.sync;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** First in, first out. */
final class ItemsInOrder<T> extends Items<T> {
    private final ArrayDeque<T> line = new ArrayDeque<>(1);

    /** The items that come before those in the line: they were given back, or passed over. */
    private @Nullable TreeMap<Long, T> ahead;

    /** The number of the first in the line. */
    private long head;

    private int size;

    @Override
    int size() {
        return size;
    }

    @Override
    long added() {
        return head + line.size();
    }

    @Override
    void add(T item) {
        line.addLast(item);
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
        return line.removeFirst();
    }

    /** Returns null if the item is in the line, of which it is then the first. */
    private @Nullable T removeAhead(int position) {
        Map<Long, T> early = ahead();
        while (early.size() < position) {
            early.put(head++, line.removeFirst());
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
    void giveBack(long number, T item) {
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
