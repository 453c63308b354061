package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The queue of a run. Each item that is put must be taken once, and the queue must stay in order. */
final class Items {
    static final int CAPACITY = 3;

    static final class Item {
        /** Its place among the puts that have ended, from 1. */
        private int number;

        private int takers;
    }

    private final AsyncQueue<Item> queue = new AsyncQueue<>(CAPACITY);
    private final List<Item> added = new ArrayList<>();
    private final Ledger ledger;
    private boolean closed;

    /** Items that come back may overfill the queue. */
    private boolean anyLent;

    Items(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Offers this many new items, and says whether the queue took them all. */
    boolean stock(int count) {
        for (int i = 0; i < count; i++) {
            Item item = new Item();
            if (!queue.offer(item)) {
                return false;
            }
            recordPut(item);
        }
        return true;
    }

    @Async
    Coroutine<Void> put() {
        Item item = new Item();
        try {
            await(queue.put(item));
        } catch (IllegalStateException refusal) {
            ledger.check(closed, "an open queue refused an item");
            return done();
        }
        recordPut(item);
        ledger.check(anyLent || queue.size() <= CAPACITY, "the queue is over its capacity");
        return done();
    }

    private void recordPut(Item item) {
        added.add(item);
        item.number = added.size();
    }

    @Async
    Coroutine<Void> take() {
        receive(await(queue.take()));
        return done();
    }

    Coroutine<Item> lend() {
        anyLent = true;
        return queue.take();
    }

    Coroutine<Optional<Item>> lendNext() {
        anyLent = true;
        return queue.next();
    }

    void receive(Item item) {
        ledger.check(item.number > 0, "a put that didn't end added its item");
        ledger.check(++item.takers == 1, "an item was doubled");
    }

    void drain() {
        int previous = 0;
        for (Item item = queue.poll(); item != null; item = queue.poll()) {
            receive(item);
            ledger.check(item.number >= previous, "items went back out of order");
            previous = item.number;
        }
    }

    void close() {
        closed = true;
        queue.close(new Ledger.Fault());
    }

    /** For when the loop has ended. */
    void audit() {
        drain();
        ledger.check(added.stream().allMatch(item -> item.takers > 0), "an item was lost");
        ledger.check(queue.size() == 0 && (closed || stock(CAPACITY)), "room in the queue was lost");
    }
}
