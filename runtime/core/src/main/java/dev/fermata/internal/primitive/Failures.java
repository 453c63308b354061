package dev.fermata.internal.primitive;

import dev.fermata.CancelledError;
import dev.fermata.internal.engine.Fibers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** How one failure keeps another from getting lost. Exceptions are compared by identity, since {@code equals} is user code. */
@SuppressWarnings("ReferenceEquality")
public final class Failures {
    /** Each level of a deep unwinding can lengthen a chain of exceptions, so a search to its end would be quadratic. */
    private static final int SEARCH_LIMIT = 100;

    /** An exception can live long, and end many waits. */
    public static final int MAX_SUPPRESSED = 100;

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
                pending instanceof CancelledError cancel ? ApiAccess.get().takeSuppressed(cancel) : List.of(pending)) {
            if (!kept.add(lost)) {
                continue;
            }
            if (reachedFrom(lost).contains(thrown) || !suppress(thrown, lost)) {
                Fibers.report(Fibers.current(), "A failed cleanup replaced this exception", lost);
            }
        }
        return thrown;
    }

    /** Suppresses each of the others once, unless it is the one that is thrown. What it can't take is reported. */
    public static void suppressOn(Throwable thrown, List<Throwable> others) {
        Set<Throwable> seen = identitySet(List.of(thrown.getSuppressed()));
        seen.add(thrown);
        for (Throwable other : others) {
            if (seen.add(other) && !suppress(thrown, other)) {
                Fibers.report(Fibers.current(), "An earlier failure was thrown in its place", other);
            }
        }
    }

    /** Returns false if the exception is full, or has suppression off. */
    private static boolean suppress(Throwable thrown, Throwable other) {
        int before = thrown.getSuppressed().length;
        if (before < MAX_SUPPRESSED) {
            thrown.addSuppressed(other);
        }
        return thrown.getSuppressed().length > before;
    }

    public static Set<Throwable> identitySet(List<Throwable> members) {
        Set<Throwable> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.addAll(members);
        return set;
    }

    /** What a stage has failed with, without the {@code CompletionException} that the JDK may have put around it. */
    public static Throwable unwrapped(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? causeOf(thrown) : null;
        return cause != null ? cause : thrown;
    }

    /** The cause, or null if asking for it fails. */
    public static @Nullable Throwable causeOf(Throwable failure) {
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
