package dev.fermata.trees;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import java.time.Duration;

/** A loop, its time, and the code around it that no plan owns. Nothing in it depends on the real clock. */
sealed interface World permits VirtualWorld, HostedWorld {
    /** Ends any wait for a permit or an item that the plan would never end. */
    int PATIENCE_MS = 50;

    /** A deadline that no run reaches. */
    Duration NEVER = Duration.ofHours(1);

    Loop loop();

    /** Runs main and all that it leaves behind, then ends the loop. */
    void run(Coroutine<Void> main);

    Coroutine<Void> pause(int ms);

    /** Gives the work's outcome straight on, or cancels it at the deadline and throws a {@code TimeoutError}. */
    <T> Coroutine<T> within(int ms, Coroutine<T> work);

    /** The time to give a {@code Timeout}. */
    Duration deadline(int ms);

    /** Runs the action outside the plan, where no cancel reaches it. */
    void later(int ms, Runnable action);

    /** As {@link #later}, while the tasks that are busy now still are. */
    void afterTurns(int turns, Runnable action);

    /** Whether those actions are a host's own code. Otherwise they run in tasks. */
    boolean isHosted();

    /** Whether ready tasks run in the order in which they became ready. */
    default boolean keepsOrder() {
        return true;
    }
}
