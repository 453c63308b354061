package dev.fermata.processor;

import java.util.function.Consumer;

/** The one error for a javac that the processor can't drive. */
final class Unsupported {
    private final Consumer<String> errors;
    private boolean reported;

    /** Work that uses javac's internals. */
    interface Step {
        void run() throws ReflectiveOperationException;
    }

    Unsupported(Consumer<String> errors) {
        this.errors = errors;
    }

    /**
     * Runs the step, unless an earlier one has failed. The JVM links each use of javac's internals as it first runs, so
     * a change in them can show at any time.
     */
    void guard(Step step) {
        try {
            if (!reported) {
                step.run();
            }
        } catch (ReflectiveOperationException e) {
            report("This JDK doesn't let Fermata reach javac's internals (" + e
                    + "). Add the javac option -XDaccessInternalAPI.");
        } catch (LinkageError e) {
            report("This version of Fermata can't drive the javac of JDK "
                    + Runtime.version().feature() + " (" + e + "). Upgrade Fermata, or build with JDK 17, 21 or 25.");
        }
    }

    private void report(String message) {
        reported = true;
        errors.accept(message);
    }
}
