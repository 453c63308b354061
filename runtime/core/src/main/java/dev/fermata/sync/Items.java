package dev.fermata.sync;

/** The items of a queue, numbered as they arrive, so that one that is given back finds its old place. */
abstract sealed class Items<T> permits ItemsInOrder, ItemsByPriority {
    /** The number of the item that was removed last. */
    long lastRemoved;

    int size;

    /** How many have ever been added. */
    abstract long added();

    /** If this throws, nothing has changed. */
    abstract void add(T item);

    /** Removes an item, and leaves this many others for the takers that were first. */
    abstract T remove(int promised);

    abstract void putBack(long number, T item);
}
