package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** A node of a circular, doubly linked list. Outside a list, it has no neighbours. */
@SuppressWarnings("NullAway") // A node has both neighbours or neither.
abstract class Link {
    @Nullable
    Link previous;

    @Nullable
    Link next;

    final void insertBefore(Link successor) {
        Link predecessor = successor.previous;
        previous = predecessor;
        next = successor;
        predecessor.next = this;
        successor.previous = this;
    }

    final void unlink() {
        Link predecessor = previous;
        if (predecessor != null) {
            Link successor = next;
            predecessor.next = successor;
            successor.previous = predecessor;
            previous = null;
            next = null;
        }
    }
}
