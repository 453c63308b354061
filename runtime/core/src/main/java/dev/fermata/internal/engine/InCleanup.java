package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Tells the running fiber where its cleanup begins and ends, so that one cancel never cuts that. */
public final class InCleanup {
    private InCleanup() {}

    /** Given what the code before the cleanup threw, if anything. */
    public static void begin(Fiber running, @Nullable Throwable failure) {
        running.beginCleanup(failure != null && running.scheduler.hooks.isCancellation(failure));
    }

    /** Called before {@link #end} if the cleanup throws. */
    public static void noteThrown(Fiber running) {
        running.cleanups().hasThrown = true;
    }

    /** Returns the cancellation to throw, if that has waited for too many cleanups. */
    public static @Nullable Throwable end(Fiber running) {
        Cleanups cleanups = running.cleanups();
        cleanups.end();
        if (!cleanups.isOverdue()) {
            return null;
        }
        running.noteStrike(cleanups.due());
        return Fibers.newCancellation(running);
    }

    /** How many levels of cleanup the fiber is inside. */
    public static int depth(Fiber running) {
        Cleanups cleanups = running.cleanupsIfAny();
        return cleanups == null ? 0 : cleanups.depth;
    }

    /** Steps out to that depth, and returns how many levels that was. */
    public static int leaveTo(Fiber running, int depth) {
        int left = 0;
        for (; depth(running) > depth; left++) {
            running.cleanups().end();
        }
        return left;
    }

    /** Steps out of the cleanup that has begun inside the scope, and returns how many levels that was. */
    public static int leaveInside(CancelScope scope) {
        Cleanups cleanups = scope.fiber().cleanupsIfAny();
        int left = 0;
        while (cleanups != null && cleanups.innermost != null && cleanups.innermost.level() >= scope.level) {
            cleanups.end();
            left++;
        }
        return left;
    }

    /** Steps back into so many levels. */
    public static void resume(Fiber running, int levels, @Nullable Throwable failure) {
        for (int i = 0; i < levels; i++) {
            begin(running, failure);
        }
    }
}
