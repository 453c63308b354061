package dev.fermata.internal.monitor;

import dev.fermata.ExceptionContext;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.inspect.Log;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Starts JMX's and JFR's parts, each once. It names none of their types, since an image may lack those, and never throws. */
public final class Monitors {
    private static final AtomicBoolean JMX_STARTED = new AtomicBoolean();
    private static final AtomicBoolean JFR_STARTED = new AtomicBoolean();
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private interface Work {
        void run() throws Exception;
    }

    private Monitors() {}

    public static void startJmx() {
        if (isFirst(JMX_STARTED)) {
            // A method reference would load the class here, and might fail on this thread.
            inBackground("register its MBean", () -> DumpBean.register());
        }
    }

    public static void startJfr(Supplier<List<Scheduler>> liveLoops) {
        if (isFirst(JFR_STARTED)) {
            inBackground("register its JFR events", () -> {
                TaskDumpEvent.register();
                for (Scheduler scheduler : liveLoops.get()) {
                    scheduler.inbox().post(Inbox.NEWS, () -> recordSteps(scheduler));
                }
            });
        }
    }

    /** For the loop's own thread, or the one that starts it. */
    public static void recordSteps(Scheduler scheduler) {
        if (HAS_JFR) {
            StepRecorder.install(scheduler);
        }
    }

    public static void recordFailure(ExceptionContext report) {
        try {
            if (HAS_JFR) {
                UnawaitedFailureEvent.commitFor(report);
            }
        } catch (Throwable unrecordable) {
            // The exception's methods are user code, and the handler must still get it.
        }
    }

    private static boolean isFirst(AtomicBoolean started) {
        return !started.get() && started.compareAndSet(false, true);
    }

    /** The work reads files and loads hundreds of classes, which an event loop must not wait for. */
    private static void inBackground(String what, Work work) {
        try {
            Runnable guarded = () -> {
                try {
                    work.run();
                } catch (Exception | LinkageError failure) {
                    Log.write("Fermata could not " + what + ": " + failure, null);
                }
            };
            Thread thread = new Thread(null, guarded, "fermata-monitor", 0, false);
            // The JDK keeps this loader in the proxies and threads that it makes.
            thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
            thread.setDaemon(true);
            thread.start();
        } catch (OutOfMemoryError noThread) {
            Log.write("Fermata could not " + what, noThread);
        }
    }
}
