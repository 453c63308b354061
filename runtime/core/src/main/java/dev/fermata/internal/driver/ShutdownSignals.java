package dev.fermata.internal.driver;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Ctrl-C and SIGTERM for a run on the main thread. SIGINT gets a handler. SIGTERM is left to the JVM, which keeps its
 * exit status, and a shutdown hook holds the exit back while the run and the code after it clean up.
 */
final class ShutdownSignals implements Runnable {
    private static final long POLL_MILLIS = 100;

    private final ThreadDriver driver;
    private final Thread mainThread = Thread.currentThread();
    private final Thread shutdownHook = new Thread(this, "fermata-shutdown");
    private final Runnable onSigint = this::pressed;
    private int presses;

    private ShutdownSignals(ThreadDriver driver) {
        this.driver = driver;
    }

    static @Nullable ShutdownSignals takeOverIfMainThread(ThreadDriver driver) {
        String name = Thread.currentThread().getName();
        // Maven's exec:java calls a program's main method on a thread named after that method.
        if (!name.equals("main") && !name.endsWith(".main()")) {
            return null;
        }
        ShutdownSignals signals = new ShutdownSignals(driver);
        try {
            Runtime.getRuntime().addShutdownHook(signals.shutdownHook);
        } catch (IllegalStateException alreadyExiting) {
            return null;
        }
        try {
            SignalHandlers.add("INT", signals.onSigint, false);
        } catch (IllegalArgumentException unavailable) {
            // Under -Xrs, or in an image without jdk.unsupported, Ctrl-C stays the JVM's.
        }
        return signals;
    }

    void restore() {
        SignalHandlers.remove("INT", onSigint);
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException alreadyExiting) {
            // The hook is running, and ends when the main thread does.
        }
    }

    private synchronized void pressed() {
        if (++presses == 2) {
            SignalHandlers.remove("INT", onSigint);
        }
        driver.interruptFromAnyThread(true);
    }

    /** The shutdown hook. */
    @Override
    public void run() {
        if (isExitUrgent()) {
            return;
        }
        driver.interruptFromAnyThread(false);
        long start = System.nanoTime();
        try {
            do {
                mainThread.join(POLL_MILLIS);
                if (!mainThread.isAlive() || isExitUrgent()) {
                    return;
                }
            } while (System.nanoTime() - start < driver.graceNanos());
            reportStuck();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void reportStuck() {
        StringBuilder text = new StringBuilder("The " + TimeUnit.NANOSECONDS.toMillis(driver.graceNanos())
                + " ms for cleanup have run out. Still at work:\n");
        String tasks = driver.dumpTasks();
        text.append(tasks);
        if (tasks.isEmpty()) {
            text.append("The code after run()\n");
            for (StackTraceElement call : mainThread.getStackTrace()) {
                text.append("\tat ").append(call).append('\n');
            }
        }
        System.err.print(text);
    }

    /** Whether the user has insisted, or the program called System.exit and may be blocking the loop with it. */
    private synchronized boolean isExitUrgent() {
        if (presses >= 2) {
            return true;
        }
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            for (StackTraceElement call : stack) {
                if (call.getClassName().equals("java.lang.Runtime")
                        && call.getMethodName().equals("exit")) {
                    return true;
                }
            }
        }
        return false;
    }
}
