package dev.fermata.trees;

import dev.fermata.CancelledError;
import dev.fermata.TimeoutError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a run has entered, thrown and queued, and the invariants that it has broken. */
final class Ledger {
    final List<String> broken = new ArrayList<>();
    final List<Integer> put = new ArrayList<>();
    final List<Integer> taken = new ArrayList<>();
    private final Set<Throwable> raised = new HashSet<>();
    private final Set<Throwable> seen = new HashSet<>();

    /** One run of one node of a plan. */
    final class Visit {
        private final Visit parent;
        private int openChildren;
        private boolean left;

        Visit(Visit parent) {
            this.parent = parent;
            if (parent != null) {
                check(!parent.left, "work started after its scope had ended");
                parent.openChildren++;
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

    Fault raise() {
        Fault fault = new Fault();
        raised.add(fault);
        return fault;
    }

    /** Somebody caught it, or was told of it. */
    void see(Throwable thrown) {
        if (seen.add(thrown)) {
            check(
                    thrown instanceof Fault || thrown instanceof TimeoutError || thrown instanceof CancelledError,
                    "unexpected " + thrown);
        }
        for (Throwable suppressed : thrown.getSuppressed()) {
            see(suppressed);
        }
    }

    void close() {
        check(seen.containsAll(raised), "a failure was lost");
        put.sort(null);
        taken.sort(null);
        check(put.equals(taken), "put " + put + " but took " + taken);
    }

    static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Fault() {
            super(null, null, true, false);
        }
    }
}
