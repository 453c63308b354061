package dev.fermata.context.lifecycle;

import dev.fermata.adapter.Adapters;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;

/** Ends the tasks that are left when a Quarkus application, or another on CDI, shuts down. The container finds it. */
@Dependent
public final class CdiShutdown {
    /** For the container. */
    public CdiShutdown() {}

    /** Keeps the search for services off the event loops. */
    public void start(@Observes Startup event) {
        Adapters.prepare();
    }

    /** Waits for their cleanup. */
    public void stop(@Observes Shutdown event) {
        Adapters.cancelTasks().join();
    }
}
