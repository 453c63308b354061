package dev.fermata.netty.internal;

import dev.fermata.adapter.HostFinder;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Finds the Netty event loop of the calling thread. It is public only for {@link java.util.ServiceLoader}. */
public final class NettyHostFinder implements HostFinder {
    private final boolean hasNetty =
            links("io.netty.util.internal.ThreadExecutorMap") && links("io.netty.channel.EventLoop");

    public NettyHostFinder() {}

    private static boolean links(String className) {
        try {
            Class<?> found = Class.forName(className, false, NettyHostFinder.class.getClassLoader());
            // Netty may be on the class path while this is on the module path.
            NettyHostFinder.class.getModule().addReads(found.getModule());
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

        /**
         * Netty's other executors are no hosts: the global one gives up its thread when idle, and those of an
         * EventExecutorGroup are there for handlers that block.
         */
        static @Nullable ScheduledExecutorService current() {
            return ThreadExecutorMap.currentExecutor() instanceof EventLoop loop
                            && loop.inEventLoop()
                            && !loop.isShuttingDown()
                    ? loop
                    : null;
        }
    }
}
