package dev.fermata.internal.driver;

/** What a hosted loop needs of its host. See {@link dev.fermata.adapter.HostScheduler}. */
public interface HostExecutor {
    void execute(Runnable job);

    /** Returns what cancels the job. */
    Runnable schedule(Runnable job, long delayNanos);

    boolean isShutdown();
}
