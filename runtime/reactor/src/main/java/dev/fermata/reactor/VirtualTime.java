package dev.fermata.reactor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fermata.Loop;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.HostScheduler;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Runs bodies on the scheduler of {@code StepVerifier.withVirtualTime}, and in its time, while that stands in for Reactor's. */
final class VirtualTime implements HostScheduler {
    /** By name, since reactor-test is there only in tests. */
    private static final String VIRTUAL = "reactor.test.scheduler.VirtualTimeScheduler";

    private record Hosted(Scheduler scheduler, Loop loop) {}

    private static final AtomicReference<@Nullable Hosted> LATEST = new AtomicReference<>();

    private final Scheduler scheduler;

    private VirtualTime(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Null in real time. */
    static @Nullable Loop loop() {
        Scheduler scheduler = current();
        if (!scheduler.getClass().getName().equals(VIRTUAL) || scheduler.isDisposed()) {
            return null;
        }
        synchronized (LATEST) {
            Hosted hosted = LATEST.get();
            if (hosted == null || !hosted.scheduler.equals(scheduler)) {
                hosted = new Hosted(scheduler, Adapters.loopOn(new VirtualTime(scheduler)));
                LATEST.set(hosted);
            }
            return hosted.loop;
        }
    }

    private static Scheduler current() {
        Scheduler cached = Schedulers.parallel();
        return cached instanceof Supplier<?> wrapper && wrapper.get() instanceof Scheduler inner ? inner : cached;
    }

    @Override
    public void execute(Runnable job) {
        scheduler.schedule(job);
    }

    @Override
    public Runnable schedule(Runnable job, long delayNanos) {
        return scheduler.schedule(job, delayNanos, NANOSECONDS)::dispose;
    }

    @Override
    public boolean isShutdown() {
        return scheduler.isDisposed() || !scheduler.equals(current());
    }

    @Override
    public LongSupplier clock() {
        return () -> scheduler.now(NANOSECONDS);
    }
}
