package dev.fermata.engine;

/** A node of a circular, doubly linked list. Alone, it links to itself. */
abstract class Link {
    Link previous = this;
    Link next = this;

    final void insertBefore(Link successor) {
        previous = successor.previous;
        next = successor;
        previous.next = this;
        successor.previous = this;
    }

    final void unlink() {
        previous.next = next;
        next.previous = previous;
        previous = this;
        next = this;
    }
}
