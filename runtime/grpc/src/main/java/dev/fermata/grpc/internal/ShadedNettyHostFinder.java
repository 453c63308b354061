package dev.fermata.grpc.internal;

import dev.fermata.adapter.HostFinder;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import io.grpc.netty.shaded.io.netty.util.concurrent.SingleThreadEventExecutor;
import io.grpc.netty.shaded.io.netty.util.internal.ThreadExecutorMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Does for the copy of Netty inside {@code grpc-netty-shaded} what {@code fermata-netty} does for Netty itself. */
public final class ShadedNettyHostFinder implements HostFinder {
    private final boolean hasNetty = links("io.grpc.netty.shaded.io.netty.util.internal.ThreadExecutorMap");

    public ShadedNettyHostFinder() {}

    private static boolean links(String className) {
        try {
            Class<?> found = Class.forName(className, false, ShadedNettyHostFinder.class.getClassLoader());
            // The transport may be on the class path while this is on the module path.
            ShadedNettyHostFinder.class.getModule().addReads(found.getModule());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    @Override
    public @Nullable ScheduledExecutorService hostOfThisThread() {
        return hasNetty ? EventLoops.current() : null;
    }

    @Override
    public void whenEnding(ScheduledExecutorService host, Runnable action) {
        EventLoops.whenEnding(host, action);
    }

    /** A class of its own, so that verifying the finder loads nothing of Netty's. */
    private static final class EventLoops {
        static void whenEnding(ScheduledExecutorService host, Runnable action) {
            if (host instanceof SingleThreadEventExecutor loop) {
                loop.addShutdownHook(action);
            }
        }

        static @Nullable ScheduledExecutorService current() {
            return ThreadExecutorMap.currentExecutor() instanceof EventLoop loop
                            && loop.inEventLoop()
                            && !loop.isShuttingDown()
                    ? loop
                    : null;
        }
    }
}
