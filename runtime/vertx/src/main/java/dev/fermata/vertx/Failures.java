package dev.fermata.vertx;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.StreamResetException;
import java.util.function.Consumer;

/** Decides when a waiter hears of a failure. */
final class Failures {
    private Failures() {}

    /**
     * HTTP/2 tells a request of a reset before its response, which is what cancels a route. Passed on at once, the reset
     * would start the task's cleanup, and the cancel would then cut that short.
     */
    static void pass(Throwable failure, Consumer<Throwable> receiver) {
        Context context = failure instanceof StreamResetException ? Vertx.currentContext() : null;
        if (context == null) {
            receiver.accept(failure);
        } else {
            context.runOnContext(afterTheResponse -> receiver.accept(failure));
        }
    }
}
