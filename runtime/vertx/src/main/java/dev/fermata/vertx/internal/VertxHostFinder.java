package dev.fermata.vertx.internal;

import dev.fermata.Loop;
import dev.fermata.adapter.HostFinder;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Finds the loop of a worker or virtual-thread context. Event loops are left to Netty's finder. */
public final class VertxHostFinder implements HostFinder {
    private final boolean hasVertx = VertxContextCarrier.hasVertx();

    /** For {@link java.util.ServiceLoader}. */
    public VertxHostFinder() {}

    @Override
    public @Nullable ScheduledExecutorService hostOfThisThread() {
        return null;
    }

    @Override
    public @Nullable Loop loopOfCaller() {
        Context context = hasVertx ? Vertx.currentContext() : null;
        if (context == null) {
            return null;
        }
        Contexts.checkSupported();
        return Contexts.isWorker(context) ? TaskOwner.of(context).workerLoop(Contexts.root(context)) : null;
    }
}
