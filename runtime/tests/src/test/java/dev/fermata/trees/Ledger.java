package dev.fermata.trees;

import dev.fermata.CancelledError;
import dev.fermata.Outcome;
import dev.fermata.TimeoutError;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** What a run has entered and thrown, and the invariants that it has broken. */
final class Ledger {
    final List<String> broken = new ArrayList<>();
    private final Thread loopThread = Thread.currentThread();
    private final List<Runnable> finalChecks = new ArrayList<>();
    private final Set<Throwable> seen = new HashSet<>();

    /** One run of one node of a plan. */
    final class Visit {
        private final Visit parent;
        private int openChildren;
        private boolean left;
        final Request request;
        Request ofParts;

        /** How many of the nodes above it, and then itself, may send a cancel down. */
        int cancellers;

        Visit(Visit parent) {
            this.parent = parent;
            request = parent == null ? Request.NONE : parent.ofParts;
            ofParts = request;
            if (parent != null) {
                check(!parent.left, "work started after its scope had ended");
                parent.openChildren++;
                cancellers = parent.cancellers;
            }
        }

        void leave() {
            check(!left, "a finally ran twice");
            check(openChildren == 0, "work outlived its scope, or its finally never ran");
            left = true;
            if (parent != null) {
                parent.openChildren--;
            }
        }
    }

    void check(boolean holds, String otherwise) {
        if (!holds) {
            broken.add(otherwise);
        }
    }

    void checkOnLoopThread(String what) {
        if (!Thread.currentThread().equals(loopThread)) {
            broken.add(what + " ran on another thread than the loop's");
        }
    }

    /** Makes the check once the loop has ended. */
    void checkAtEnd(BooleanSupplier holds, String otherwise) {
        finalChecks.add(() -> check(holds.getAsBoolean(), otherwise));
    }

    /** Keeps it reachable until the loop has ended. */
    @SuppressWarnings("ReachabilityFenceUsage") // It is the list of checks that holds it.
    void keep(Object subject) {
        finalChecks.add(() -> Reference.reachabilityFence(subject));
    }

    /** Gives a failure that somebody must see. */
    Fault raise() {
        Fault fault = new Fault();
        mustBeSeen(fault);
        return fault;
    }

    void mustBeSeen(Fault fault) {
        checkAtEnd(() -> seen.contains(fault), "a failure was lost");
    }

    /** Somebody caught it, or was told of it, and so of all that can be reached from it now. */
    void see(Throwable thrown) {
        see(thrown, new HashSet<>());
    }

    private void see(Throwable thrown, Set<Throwable> reached) {
        if (thrown == null || !reached.add(thrown)) {
            return;
        }
        boolean expected = thrown instanceof Fault
                || thrown instanceof TimeoutError
                || thrown instanceof CancelledError
                || thrown instanceof CancellationException;
        if (seen.add(thrown) && !expected) {
            broken.add("unexpected " + thrown);
        }
        see(thrown.getCause(), reached);
        for (Throwable suppressed : thrown.getSuppressed()) {
            see(suppressed, reached);
        }
    }

    void seeFailures(List<? extends Outcome<?>> outcomes) {
        for (Outcome<?> outcome : outcomes) {
            if (outcome instanceof Outcome.Failure<?> failed) {
                see(failed.exception());
            }
        }
    }

    void close() {
        finalChecks.forEach(Runnable::run);
    }

    static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Fault() {
            super(null, null, true, false);
        }
    }
}
