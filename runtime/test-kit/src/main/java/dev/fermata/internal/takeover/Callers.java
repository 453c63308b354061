package dev.fermata.internal.takeover;

/** Tells from the stack who is using an executor. */
final class Callers {
    private static final String INTERNAL = "dev.fermata.internal.";
    private static final StackWalker STACK = StackWalker.getInstance();

    private Callers() {}

    /** Whether the nearest caller outside the JDK is the runtime or the simulator. */
    static boolean isFermata() {
        return STACK.walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                .filter(name -> !name.startsWith("java.")
                        && !name.startsWith(INTERNAL + "takeover.")
                        && !name.startsWith(INTERNAL + "agent."))
                .findFirst()
                .filter(name -> name.startsWith(INTERNAL))
                .isPresent());
    }

    /** Whether a class or a scheduler is being set up. What that starts is meant to outlive the test. */
    static boolean isSettingUp() {
        return STACK.walk(frames -> frames.takeWhile(
                        frame -> !frame.getClassName().equals(Watchdog.class.getName()))
                .anyMatch(frame -> frame.getMethodName().equals("<clinit>")
                        || frame.getClassName().startsWith("reactor.core.scheduler.BoundedElasticScheduler")));
    }

    /** Whether it is part of how Fermata or the JDK work, such as a blocking call or a virtual thread's turn. */
    static boolean isMachinery(Object thing) {
        String name = thing.getClass().getName();
        return name.startsWith(INTERNAL)
                || name.startsWith("java.lang.")
                || name.startsWith("jdk.")
                || name.startsWith("sun.");
    }
}
