package dev.fermata.reactor;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Hands Reactor's hooks what came too late for whoever wanted it. */
final class Unwanted {
    private Unwanted() {}

    static void value(@Nullable Object value, Context context) {
        if (value != null) {
            Operators.onDiscard(value, context);
        }
    }

    /** One that only says that the work was cancelled is no news. */
    static void failure(Throwable failure, Context context) {
        if (!(failure instanceof CancellationException)) {
            Operators.onErrorDropped(failure, context);
        }
    }
}
