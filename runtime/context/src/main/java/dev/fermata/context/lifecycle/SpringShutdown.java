package dev.fermata.context.lifecycle;

import dev.fermata.adapter.Adapters;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.SmartLifecycle;

/**
 * Ends the tasks that are left when a Spring Boot application shuts down. Boot makes it a bean. Tasks don't say whose they
 * are, so with several application contexts in one JVM, this waits for the last.
 */
public final class SpringShutdown implements SmartLifecycle {
    /** After the web server and the schedulers, which start tasks, and before the event loops and clients that cleanup needs. */
    private static final int PHASE = 1 << 20;

    private static final AtomicInteger RUNNING = new AtomicInteger();

    private volatile boolean isRunning;

    /** For Spring. */
    public SpringShutdown() {}

    @Override
    public void start() {
        Adapters.prepare();
        RUNNING.incrementAndGet();
        isRunning = true;
    }

    @Override
    public void stop() {
        isRunning = false;
        if (RUNNING.decrementAndGet() == 0) {
            Adapters.cancelTasks().join();
        }
    }

    @Override
    public boolean isRunning() {
        return isRunning;
    }

    /** A test's context is paused while another's tests run, and its tasks must outlive that. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
