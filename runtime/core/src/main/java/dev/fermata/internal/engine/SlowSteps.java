package dev.fermata.internal.engine;

import java.util.concurrent.TimeUnit;

/** Under {@code -Dfermata.debug=true}, warns of each job that holds the loop for too long. */
final class SlowSteps {
    private static final long LIMIT_MILLIS = 100;

    private SlowSteps() {}

    static boolean areReported() {
        return Boolean.getBoolean("fermata.debug");
    }

    static void run(Job job, Host host) {
        Fiber fiber = job instanceof Fiber running ? running : null;
        String from = fiber == null ? "" : place(fiber, "its start");
        long start = System.nanoTime();
        job.run();
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        if (millis > LIMIT_MILLIS) {
            String held = " held the loop for " + millis + " ms";
            String what = fiber == null
                    ? "A callback" + held
                    : fiber + held + " between " + from + " and " + place(fiber, "its end");
            host.report(what + ". Move blocking calls and long computations to toThread(...).", null, fiber);
        }
    }

    private static String place(Fiber fiber, String otherwise) {
        StackTraceElement[] chain = AsyncTraces.waitingAt(fiber.frame);
        return chain.length == 0 ? otherwise : chain[0].toString();
    }
}
