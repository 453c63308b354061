package dev.fermata.processor.check;

import dev.fermata.processor.source.AsyncBody;
import org.jspecify.annotations.Nullable;

/**
 * What kind of code a tree stands in.
 *
 * @param body the async code that the tree is directly in
 * @param isNested whether there is async code anywhere around it
 * @param isOnLoop whether it is known to run on a loop's thread
 */
record Place(Zone zone, @Nullable AsyncBody body, boolean isNested, boolean isOnLoop) {
    static final Place OUTSIDE = new Place(Zone.PLAIN, null, false, false);

    enum Zone {
        PLAIN,
        PLAIN_LAMBDA,
        ASYNC,
        LOCKED
    }

    Place inClass() {
        return new Place(Zone.PLAIN, null, isNested, false);
    }

    /** The body is null for an {@code @Async} method whose declaration is wrong. */
    Place inAsync(@Nullable AsyncBody inner) {
        return new Place(Zone.ASYNC, inner, isNested || inner != null, true);
    }

    Place inPlainLambda(boolean runsInPlace) {
        return new Place(Zone.PLAIN_LAMBDA, null, isNested, isOnLoop && runsInPlace);
    }

    Place inSynchronized() {
        return zone == Zone.ASYNC ? new Place(Zone.LOCKED, body, isNested, isOnLoop) : this;
    }
}
