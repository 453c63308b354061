package dev.fermata.internal.library;

import dev.fermata.CancelledError;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Leftovers;
import dev.fermata.internal.engine.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one failure keeps another from getting lost. Exceptions are compared by identity, since {@code equals} is user code. */
@SuppressWarnings("ReferenceEquality")
public final class Failures {
    /** Each level of a deep unwinding can lengthen a chain of exceptions, so a search to its end would be quadratic. */
    private static final int SEARCH_LIMIT = 100;

    private Failures() {}

    /** The error for the running task to throw when a cancel has passed through its wait. */
    public static CancelledError cancellation() {
        return (CancelledError) Fibers.newCancellation(Fibers.current());
    }

    /** Suppresses the pending failure on what replaces it. If that is off or would make a cycle, it is reported. */
    public static Throwable keeping(Throwable thrown, @Nullable Throwable pending) {
        if (pending == null || pending == thrown) {
            return thrown;
        }
        Set<Throwable> kept = reachedFrom(thrown);
        for (Throwable lost :
                pending instanceof CancelledError cancel ? Access.get().takeSuppressed(cancel) : List.of(pending)) {
            if (!kept.add(lost)) {
                continue;
            }
            boolean makesCycle = reachedFrom(lost).contains(thrown);
            if (!makesCycle) {
                thrown.addSuppressed(lost);
            }
            if (makesCycle || thrown.getSuppressed().length == 0) {
                Fibers.report(Fibers.current(), "A failed cleanup replaced this exception", lost);
            }
        }
        return thrown;
    }

    /** Suppresses each of the others once, unless it is the one that is thrown. If that is off, they are reported. */
    static void suppressOn(Throwable thrown, List<Throwable> others) {
        // One that climbs many gathers collects a failure in each, so past the limit a repeat is no longer looked for.
        Leftovers crowded = LoopHost.of(Scheduler.of(Fibers.current())).crowded;
        boolean isCrowded = crowded.isWatched(thrown);
        Set<Throwable> seen = identitySet(isCrowded ? List.of() : List.of(thrown.getSuppressed()));
        if (seen.size() > SEARCH_LIMIT) {
            crowded.watch(thrown, gone -> {});
        }
        seen.add(thrown);
        boolean suppresses = isCrowded;
        for (Throwable other : others) {
            if (seen.add(other)) {
                thrown.addSuppressed(other);
                suppresses = suppresses || thrown.getSuppressed().length > 0;
                if (!suppresses) {
                    Fibers.report(Fibers.current(), "An earlier failure was thrown in its place", other);
                }
            }
        }
    }

    static Set<Throwable> identitySet(List<Throwable> members) {
        Set<Throwable> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.addAll(members);
        return set;
    }

    /** The cause, or null if asking for it fails. */
    static @Nullable Throwable causeOf(Throwable failure) {
        try {
            return failure.getCause();
        } catch (Throwable misbehaved) {
            return null;
        }
    }

    /** The exception, its cause and what it suppressed, and then the nearest of theirs. */
    private static Set<Throwable> reachedFrom(Throwable root) {
        List<Throwable> found = new ArrayList<>(List.of(root));
        for (int i = 0; i < found.size() && found.size() < SEARCH_LIMIT; i++) {
            Throwable cause = causeOf(found.get(i));
            if (cause != null) {
                found.add(cause);
            }
            Arrays.stream(found.get(i).getSuppressed()).limit(SEARCH_LIMIT).forEach(found::add);
        }
        return identitySet(found);
    }
}
