package dev.fermata.internal.library;

import dev.fermata.Loop;
import dev.fermata.adapter.HostFinder;
import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.context.Services;
import dev.fermata.internal.driver.Guest;
import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the loop for work that a framework starts. */
public final class Loops {
    private static final List<HostFinder> FINDERS = new CopyOnWriteArrayList<>();

    private static final Services<HostFinder> SERVICES = new Services<>(
            HostFinder.class,
            FINDERS::add,
            // First, so that it can refuse a version of Vert.x before that one's event loop is taken as Netty's.
            "dev.fermata.vertx.internal.VertxHostFinder",
            "dev.fermata.netty.NettyHostFinder",
            "dev.fermata.grpc.internal.ShadedNettyHostFinder");

    private static final List<SharedLoop> PER_CORE = IntStream.rangeClosed(
                    1, Runtime.getRuntime().availableProcessors())
            .mapToObj(number -> new SharedLoop("fermata-loop-" + number))
            .toList();

    private static final AtomicInteger NEXT = new AtomicInteger();

    private Loops() {}

    /** Finds the carriers and host finders of the calling thread's application, which reads its jars the first time. */
    public static void searchApplication() {
        SERVICES.searchApplication();
        Carriers.searchApplication();
        // A carrier's first call may initialise its library, which reads files too.
        var unused = Locals.capture(null);
    }

    /** The next of the shared ones. */
    public static LoopHost shared() {
        return PER_CORE.get(Math.floorMod(NEXT.getAndIncrement(), PER_CORE.size()))
                .host();
    }

    /** Whether a blocking wait of the calling code would keep that loop from running. */
    static boolean needsCaller(Scheduler scheduler) {
        return scheduler.needsThisThread()
                || (scheduler.isHosted()
                        && FINDERS.stream()
                                .anyMatch(finder -> LoopHost.of(scheduler).loop.equals(finder.loopOfCaller())));
    }

    /** The running loop, or else a new one on this thread if that is an event loop. */
    static @Nullable LoopHost ofCaller(@Nullable Scheduler running) {
        if (running != null) {
            return LoopHost.of(running);
        }
        for (HostFinder finder : FINDERS) {
            Loop own = finder.loopOfCaller();
            if (own != null) {
                return Access.get().hostOf(own).lentToFrameworks();
            }
            ScheduledExecutorService executor = finder.hostOfThisThread();
            if (executor != null && !executor.isShutdown()) {
                // From now on it is this thread's running loop.
                Loop loop = Loop.create();
                LoopHost host = Access.get().hostOf(loop).lentToFrameworks();
                finder.whenEnding(executor, Guest.startHere(host.scheduler, executor)::leaveEndingHost);
                return host;
            }
        }
        return null;
    }
}
