package dev.fermata.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The only way into a loop from another thread. */
final class Inbox {
    private final Queue<Runnable> messages = new ConcurrentLinkedQueue<>();
    private final Idler idler;
    private volatile boolean hasMail;

    Inbox(Idler idler) {
        this.idler = idler;
    }

    /** Has the loop's thread run the message between two turns. It must not throw. */
    void post(Runnable message) {
        messages.add(message);
        hasMail = true;
        idler.wake();
    }

    boolean hasMail() {
        return hasMail;
    }

    void drain() {
        if (hasMail) {
            hasMail = false;
            for (Runnable message = messages.poll(); message != null; message = messages.poll()) {
                message.run();
            }
        }
    }
}
