package dev.fermata.sync;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;

/** Holds tasks back until a number of them have arrived, and can then be used again. It belongs to the first loop that uses it. */
public final class AsyncBarrier {
    private final LoopAffinity owner = new LoopAffinity();
    private final WaitList line = new WaitList();
    private final int parties;
    private int waiting;

    /**
     * Makes one for this many tasks.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public AsyncBarrier(int parties) {
        if (parties < 1) {
            throw new IllegalArgumentException("A barrier needs 1 or more parties, not " + parties);
        }
        this.parties = parties;
    }

    /**
     * Waits for the other parties, and returns the caller's place in their order of arrival, from 0. A party that is
     * cancelled before the last one comes leaves, and doesn't count. After that it passes, and the cancel strikes later.
     */
    @Async
    public Coroutine<Integer> arrive() {
        owner.check();
        Party party = new Party();
        if (++waiting < parties) {
            await(park(line.add(party)));
            return result(party.place);
        }
        waiting = 0;
        for (int place = 0; line.first() instanceof Party first; place++) {
            first.place = place;
            first.wake();
        }
        return result(parties - 1);
    }

    /** How many parties are waiting. */
    public int waiting() {
        owner.check();
        return waiting;
    }

    private final class Party extends Waiter {
        int place;

        @Override
        protected boolean abort() {
            waiting--;
            return true;
        }

        @Override
        protected boolean hasPassed() {
            return true;
        }

        @Override
        public String describe() {
            return (parties - waiting) + " more at a barrier";
        }
    }
}
