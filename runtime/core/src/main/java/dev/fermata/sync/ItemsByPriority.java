package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.TreeSet;

/** The least first, and equal ones in order of arrival. Unlike a heap, a tree stays whole if the comparator throws. */
final class ItemsByPriority<T> extends Items<T> {
    private record Entry<T>(T item, long number) {}

    private final TreeSet<Entry<T>> entries;
    private long added;

    ItemsByPriority(Comparator<? super T> order) {
        entries = new TreeSet<>(
                Comparator.<Entry<T>, T>comparing(Entry::item, order).thenComparingLong(Entry::number));
    }

    @Override
    long added() {
        return added;
    }

    @Override
    void add(T item) {
        entries.add(new Entry<>(item, added));
        added++;
        size++;
    }

    /** Each taker gets the least that is there when it runs. */
    @Override
    T remove(int promised) {
        Entry<T> least = requireNonNull(entries.pollFirst());
        size--;
        lastRemoved = least.number;
        return least.item;
    }

    @Override
    void putBack(long number, T item) {
        entries.add(new Entry<>(item, number));
        size++;
    }
}
