package dev.fermata;

import dev.fermata.adapter.HostFinder;
import dev.fermata.internal.context.ServiceFinder;
import dev.fermata.internal.driver.HostedLoopDriver;
import dev.fermata.internal.primitive.ApiAccess;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Asks the {@link HostFinder}s whose event loop the calling thread is. */
final class HostFinders {
    private static final List<HostFinder> FINDERS = new CopyOnWriteArrayList<>();

    static final ServiceFinder<HostFinder> SERVICES = new ServiceFinder<>(
            HostFinder.class,
            FINDERS::add,
            // First, so that it can refuse a version of Vert.x before that one's event loop is taken as Netty's.
            "dev.fermata.vertx.internal.VertxHostFinder",
            "dev.fermata.netty.internal.NettyHostFinder",
            "dev.fermata.grpc.internal.ShadedNettyHostFinder");

    private HostFinders() {}

    static boolean isCallersLoop(Loop loop) {
        return FINDERS.stream().anyMatch(finder -> loop.equals(finder.loopOfCaller()));
    }

    static @Nullable Loop loopForCaller() {
        for (HostFinder finder : FINDERS) {
            Loop own = finder.loopOfCaller();
            if (own != null) {
                return own;
            }
            ScheduledExecutorService executor = finder.hostOfThisThread();
            if (executor != null && !executor.isShutdown()) {
                // From now on it is this thread's running loop.
                Loop loop = Loop.create();
                finder.whenEnding(
                        executor,
                        HostedLoopDriver.startHere(ApiAccess.get().schedulerOf(loop), executor)::leaveEndingHost);
                return loop;
            }
        }
        return null;
    }
}
