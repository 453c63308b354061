package dev.fermata.adapter;

import dev.fermata.TaskLocal;
import org.jspecify.annotations.Nullable;

/**
 * An await or an {@code iterate}, as the parent of the bodies that are subscribed to on its behalf. An adapter sends it along
 * with the subscription, in the framework's own context, and gives it to {@link Origin#of} where it finds one. Only Fermata
 * implements this.
 */
public interface Parent {
    /** The value that the awaiting task had as it subscribed. Safe from any thread. */
    <T> @Nullable T get(TaskLocal<T> local);

    /**
     * Keeps the await from ending until the result is run, for cleanup that the framework does by itself.
     * A second cancel of the await ends the hold. Both are safe from any thread.
     */
    Runnable hold();

    /** As {@link #hold}, but no cancel ends it. It is for work that is sure to end and must not be overtaken, such as a rollback. */
    Runnable holdFirmly();
}
