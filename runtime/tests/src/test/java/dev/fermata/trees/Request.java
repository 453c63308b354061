package dev.fermata.trees;

import dev.fermata.TaskLocal;
import java.util.function.BooleanSupplier;

/**
 * Whom a node works for.
 *
 * @param name what its steps must find in {@link #CURRENT}
 * @param isCancelled whether a cancel has returned that must reach the node before it gets another value
 */
record Request(Object name, BooleanSupplier isCancelled) {
    static final TaskLocal<Object> CURRENT = new TaskLocal<>();
    static final Request NONE = new Request(null, () -> false);

    /** For a task that gets a cancel only once the code around it has unwound. */
    Request reachedLater() {
        return new Request(name, () -> false);
    }

    /** Gives the running task a name of its own. */
    Request renamed() {
        Object other = new Object();
        CURRENT.set(other);
        return new Request(other, isCancelled);
    }
}
