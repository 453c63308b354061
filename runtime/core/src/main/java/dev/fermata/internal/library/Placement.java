package dev.fermata.internal.library;

import dev.fermata.Loop;
import dev.fermata.adapter.HostFinder;
import dev.fermata.internal.driver.Guest;
import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Picks the loop for work that a framework starts. */
public final class Placement {
    private static final List<HostFinder> FINDERS =
            ServiceLoader.load(HostFinder.class, HostFinder.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private static final List<SharedLoop> PER_CORE = IntStream.rangeClosed(
                    1, Runtime.getRuntime().availableProcessors())
            .mapToObj(number -> new SharedLoop("fermata-loop-" + number))
            .toList();

    private static final AtomicInteger NEXT = new AtomicInteger();

    private Placement() {}

    /** The running loop, or else one on this thread if that is an event loop, or else the next of the shared ones. */
    public static LoopHost pick() {
        Scheduler running = Scheduler.running();
        if (running != null) {
            return LoopHost.of(running);
        }
        for (HostFinder finder : FINDERS) {
            ScheduledExecutorService executor = finder.hostOfThisThread();
            if (executor != null && !executor.isShutdown()) {
                // From now on it is this thread's running loop.
                Loop loop = Loop.create();
                LoopHost host = Access.get().hostOf(loop);
                Guest.startHere(host.scheduler, executor);
                return host;
            }
        }
        return PER_CORE.get(Math.floorMod(NEXT.getAndIncrement(), PER_CORE.size()))
                .host();
    }
}
