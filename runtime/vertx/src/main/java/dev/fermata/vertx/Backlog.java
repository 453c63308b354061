package dev.fermata.vertx;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.streams.ReadStream;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongSupplier;

/** A paused stream tells of a failure at once, ahead of the items that it still holds. This gets those out. */
final class Backlog {
    /** More than a connection queues before it stops reading. */
    static final int OF_A_CONNECTION = 1 << 20;

    private Backlog() {}

    /** Fetches up to that many items, and runs the action once a turn of the stream's context has brought none. */
    static void fetch(ReadStream<?> stream, int most, LongSupplier received, Runnable then) {
        try {
            stream.fetch(most);
        } catch (RuntimeException closed) {
            then.run();
            return;
        }
        Context context = Vertx.currentContext();
        if (context == null) {
            then.run();
        } else {
            whenQuiet(context, received, then);
        }
    }

    private static void whenQuiet(Context context, LongSupplier received, Runnable then) {
        long before = received.getAsLong();
        try {
            context.runOnContext(nothing -> {
                if (received.getAsLong() == before) {
                    then.run();
                } else {
                    whenQuiet(context, received, then);
                }
            });
        } catch (RejectedExecutionException closed) {
            then.run();
        }
    }
}
