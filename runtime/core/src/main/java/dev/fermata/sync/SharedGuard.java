package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets several threads use the logic of a lock or a queue. No task parks on a {@link PlaceInLine} here, since only its own loop
 * may wake it. It parks on a {@link Wait} that stands for the turn, and its loop is told once the monitor is free again:
 * telling a hosted loop runs the host's code.
 */
final class SharedGuard {
    /** What this thread has yet to wake, while it passes on the turns of waiters that have left. */
    private static final ThreadLocal<@Nullable Queue<Wait>> PASSING_ON = new ThreadLocal<>();

    /** The waits whose turns the current change has woken. */
    private @Nullable Queue<Wait> woken;

    /** Makes a change, which must not call this again, and then wakes those that it has served. */
    <R extends @Nullable Object> R call(Supplier<R> change) {
        Queue<Wait> toWake = null;
        try {
            synchronized (this) {
                try {
                    return change.get();
                } finally {
                    toWake = takeWoken();
                }
            }
        } finally {
            if (toWake != null) {
                wakeAll(toWake);
            }
        }
    }

    void run(Runnable change) {
        var unused = call(() -> {
            change.run();
            return true;
        });
    }

    /** Puts the running task in a line, as part of a change. The turn's {@code woken} must call {@link Wait#wakeSoon}. */
    Wait join(WaitList line, Function<Wait, PlaceInLine> newTurn) {
        Wait wait = new Wait(requireNonNull(Scheduler.running()));
        wait.turn = newTurn.apply(wait);
        line.add(wait.turn);
        wait.scheduler.countCallbacks(1);
        return wait;
    }

    private @Nullable Queue<Wait> takeWoken() {
        Queue<Wait> taken = woken;
        woken = null;
        return taken;
    }

    private static void wakeAll(Queue<Wait> waits) {
        for (Wait wait = waits.poll(); wait != null; wait = waits.poll()) {
            wait.tellLoop();
        }
    }

    /**
     * Telling a loop whose host is gone abandons it there and then, which passes the turn on again. A row of such loops
     * must not deepen the stack.
     */
    private static void passOn(Queue<Wait> waits) {
        Queue<Wait> outer = PASSING_ON.get();
        if (outer != null) {
            outer.addAll(waits);
            return;
        }
        PASSING_ON.set(waits);
        try {
            wakeAll(waits);
        } finally {
            PASSING_ON.remove();
        }
    }

    /** What a task parks on, on its own loop, while its turn is in a line. */
    final class Wait extends Waiter {
        private final Scheduler scheduler;

        /** Null once the wait is over. */
        private @Nullable PlaceInLine turn;

        /** False once the turn has been woken, or has left its line without that. */
        private boolean inLine = true;

        private Wait(Scheduler scheduler) {
            this.scheduler = scheduler;
        }

        void wakeSoon() {
            if (inLine) {
                inLine = false;
                if (woken == null) {
                    woken = new ArrayDeque<>(1);
                }
                woken.add(this);
            }
        }

        /** A loop that refuses this is being abandoned, which calls {@link #cancelled}. */
        private void tellLoop() {
            scheduler.runGuarded(() -> scheduler.runOnLoop(this::wake), "Waking a task");
        }

        @Override
        protected @Nullable Object outcome() {
            return SharedGuard.this.<@Nullable Object>call(() -> end().outcome());
        }

        @Override
        protected boolean abort() {
            synchronized (SharedGuard.this) {
                leaveLine();
            }
            return true;
        }

        @Override
        protected void cancelled() {
            Queue<Wait> next;
            synchronized (SharedGuard.this) {
                // A loop can be abandoned twice.
                if (turn == null) {
                    return;
                }
                leaveLine();
                end().cancelled();
                next = takeWoken();
            }
            if (next != null) {
                passOn(next);
            }
        }

        private void leaveLine() {
            if (inLine) {
                inLine = false;
                requireNonNull(turn).wake();
            }
        }

        private PlaceInLine end() {
            PlaceInLine ended = requireNonNull(turn);
            turn = null;
            scheduler.countCallbacks(-1);
            return ended;
        }

        @Override
        protected @Nullable Object line() {
            return turn == null ? null : turn.line();
        }

        @Override
        public String describe() {
            synchronized (SharedGuard.this) {
                return turn == null ? super.describe() : turn.describe();
            }
        }
    }
}
