package dev.fermata.internal.monitor;

import dev.fermata.Loop;
import java.lang.reflect.Method;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Category;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;

/** A recording has to ask for it, since a dump holds each loop while it lists that one's tasks. */
@Name("dev.fermata.TaskDump")
@Label("Task Dump")
@Category("Fermata")
@Enabled(false)
@Period("endChunk")
@StackTrace(false)
final class TaskDumpEvent extends Event {
    @SuppressWarnings("UnnecessaryLambda") // This field is all that keeps it alive.
    private static final Runnable HOOK = () -> new TaskDumpEvent(Loop.dumpAll()).commit();

    @Label("Tasks")
    final String tasks;

    private TaskDumpEvent(String tasks) {
        this.tasks = tasks;
    }

    static void register() throws ReflectiveOperationException, InterruptedException {
        Runnable hook = JdkOnlyCallbacks.weakly(Runnable.class, Runnable.class.getMethod("run"), HOOK);
        Method add = FlightRecorder.class.getMethod("addPeriodicEvent", Class.class, Runnable.class);
        // Before JDK 24, JFR keeps the loaders of the calling thread's stack and creator. A pool's thread has none of
        // ours.
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.execute(JdkOnlyCallbacks.call(add, TaskDumpEvent.class, hook));
        pool.shutdown();
        while (!pool.isTerminated()) {
            // Unlike awaitTermination, this can't run the job on this thread.
            TimeUnit.MILLISECONDS.sleep(10);
        }
        JdkOnlyCallbacks.whenUnloaded(FlightRecorder.class.getMethod("removePeriodicEvent", Runnable.class), hook);
    }
}
