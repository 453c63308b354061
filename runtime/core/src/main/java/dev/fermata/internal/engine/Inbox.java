package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The only way into a loop from another thread. As the loop ends, it refuses one kind of message after another. */
public final class Inbox {
    /** A new task. Refused from the start of the cleanup, which a steady stream of them would keep from ending. */
    public static final int TASK = 0;

    /** A user's callback. Cleanup may depend on one, so it is refused only when no task is left. */
    public static final int CALLBACK = 1;

    /** News of something that the loop waits for. Refused when it has ended. */
    public static final int NEWS = 2;

    private List<Runnable> messages = new ArrayList<>();
    private volatile boolean hasMail;
    private volatile int lowestAccepted = TASK;
    private volatile @Nullable IdleWait idler;

    Inbox() {}

    /** Has the loop's thread run the message between two turns, or returns false. */
    public boolean post(int kind, Runnable message) {
        IdleWait before = idler;
        if (before != null) {
            before.checkThread();
        }
        synchronized (this) {
            if (!accepts(kind)) {
                return false;
            }
            messages.add(message);
            hasMail = true;
        }
        IdleWait toWake = idler;
        if (toWake != null) {
            toWake.wake();
        }
        return true;
    }

    public boolean accepts(int kind) {
        return kind >= lowestAccepted;
    }

    /** Messages that were accepted before this are still there to drain. */
    public synchronized void refuse(int kind) {
        lowestAccepted = Math.max(lowestAccepted, kind + 1);
    }

    /** The loop must look for mail after this and before it idles. */
    public void wakeThrough(IdleWait next) {
        idler = next;
    }

    public boolean hasMail() {
        return hasMail;
    }

    void drain(Scheduler scheduler) {
        if (hasMail) {
            List<Runnable> taken = takeAll();
            // An iterator would need memory, and its failure would lose the messages.
            for (int i = 0; i < taken.size(); i++) {
                scheduler.runGuarded(taken.get(i), "A message to the loop");
            }
        }
    }

    private synchronized List<Runnable> takeAll() {
        List<Runnable> taken = messages;
        messages = new ArrayList<>();
        hasMail = false;
        return taken;
    }
}
