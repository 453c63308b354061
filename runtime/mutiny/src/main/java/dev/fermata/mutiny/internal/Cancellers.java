package dev.fermata.mutiny.internal;

import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Those who may have sent a cancel, and must not go on before the cleanup that it starts has ended.
 *
 * @param context that of the subscription, if it is known
 */
record Cancellers(@Nullable Context context, @Nullable Parent await, List<TimeoutOperator<?>> timeouts) {
    /** An operator subscribes with its own Context, where a callback of the user's that only starts something has none. */
    @SuppressWarnings("ReferenceEquality") // All empty ones are equal.
    boolean areFor(Context subscribers) {
        return await != null
                ? await.equals(AwaitContext.parentIn(subscribers))
                : !timeouts.isEmpty() && subscribers == context;
    }

    /** Returns what lets them go on. A further cancel of the await does so too. */
    Runnable hold() {
        return holdTimeoutsAnd(await == null ? () -> {} : await.hold());
    }

    /** Returns the one thing that lets them go on. */
    Runnable holdFirmly() {
        return holdTimeoutsAnd(await == null ? () -> {} : await.holdFirmly());
    }

    private Runnable holdTimeoutsAnd(Runnable releaseAwait) {
        List<Runnable> releases = new ArrayList<>();
        timeouts.forEach(timeout -> releases.add(timeout.hold()));
        releases.add(releaseAwait);
        return () -> releases.forEach(Runnable::run);
    }

    /** Holds them firmly until the result has been run. */
    Runnable heldUntil(Runnable action) {
        Runnable release = holdFirmly();
        return () -> {
            try {
                action.run();
            } finally {
                release.run();
            }
        };
    }
}
