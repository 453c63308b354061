package dev.fermata.vertx.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fermata.adapter.HostScheduler;
import io.vertx.core.Context;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** Runs a loop's turns as handlers of a worker context, so that they never overlap its other handlers. */
record WorkerHost(Context context, BooleanSupplier isClosed) implements HostScheduler {
    @Override
    public void execute(Runnable job) {
        context.runOnContext(nothing -> job.run());
    }

    /** Vert.x's own timers won't do, since an undeploy cancels them while the cleanup still needs them. */
    @Override
    public Runnable schedule(Runnable job, long delayNanos) {
        Future<?> timer = Contexts.eventLoop(context).schedule(() -> execute(job), delayNanos, NANOSECONDS);
        return () -> timer.cancel(false);
    }

    @Override
    public boolean isShutdown() {
        return isClosed.getAsBoolean();
    }
}
