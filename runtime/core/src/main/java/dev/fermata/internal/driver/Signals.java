package dev.fermata.internal.driver;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Ctrl-C and SIGTERM for a run on the main thread. SIGINT gets a handler. SIGTERM is left to the JVM, which keeps its
 * exit status, and a shutdown hook holds the exit back while the run and the code after it clean up.
 */
final class Signals implements InvocationHandler, Runnable {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long POLL_MILLIS = 100;

    private final Runner runner;
    private final Thread mainThread = Thread.currentThread();
    private final Thread shutdownHook = new Thread(this, "fermata-shutdown");
    private @Nullable Object previousHandler;
    private int presses;

    private Signals(Runner runner) {
        this.runner = runner;
    }

    static @Nullable Signals takeOverIfMainThread(Runner runner) {
        String name = Thread.currentThread().getName();
        // Maven's exec:java calls a program's main method on a thread named after that method.
        if (!name.equals("main") && !name.endsWith(".main()")) {
            return null;
        }
        Signals signals = new Signals(runner);
        try {
            Runtime.getRuntime().addShutdownHook(signals.shutdownHook);
        } catch (IllegalStateException alreadyExiting) {
            return null;
        }
        signals.takeOverSigint();
        return signals;
    }

    void giveBack() {
        restoreSigint();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException alreadyExiting) {
            // The hook is running, and ends when the main thread does.
        }
    }

    private synchronized void takeOverSigint() {
        previousHandler = swapSigintHandler(null);
    }

    private synchronized void restoreSigint() {
        if (previousHandler != null) {
            swapSigintHandler(previousHandler);
            previousHandler = null;
        }
    }

    /**
     * Installs a handler, or this object for null, and returns the one before. It uses reflection because javac's
     * warning about sun.misc can't be suppressed.
     */
    private @Nullable Object swapSigintHandler(@Nullable Object handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object next = handler != null
                    ? handler
                    : Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handlerType}, this);
            return signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance("INT"), next);
        } catch (ReflectiveOperationException unavailable) {
            // Under -Xrs, or in an image without jdk.unsupported, Ctrl-C stays the JVM's.
            return null;
        }
    }

    /** The SIGINT handler. */
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        synchronized (this) {
            if (++presses == 2) {
                restoreSigint();
            }
        }
        runner.interruptFromAnyThread(true);
        return null;
    }

    /** The shutdown hook. */
    @Override
    public void run() {
        if (isExitUrgent()) {
            return;
        }
        runner.interruptFromAnyThread(false);
        long start = System.nanoTime();
        try {
            do {
                mainThread.join(POLL_MILLIS);
                if (!mainThread.isAlive() || isExitUrgent()) {
                    return;
                }
            } while (System.nanoTime() - start < GRACE_NANOS);
            reportStuck();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void reportStuck() {
        StringBuilder text = new StringBuilder("The five seconds for cleanup have run out. Still at work:\n");
        String tasks = runner.dumpTasks();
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
