package dev.fermata.internal.inspect;

import java.lang.System.Logger.Level;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/** Where a report goes if no handler takes it: to the application's log or, if it has set up none, to {@code System.err}. */
public final class Log {
    private static final String NAME = "dev.fermata";

    private Log() {}

    public static void write(String message, @Nullable Throwable exception) {
        try {
            if (isSetUp()) {
                System.getLogger(NAME).log(exception == null ? Level.WARNING : Level.ERROR, message, exception);
                return;
            }
        } catch (Throwable unloggable) {
            // The exception's methods are user code, and so are the log's.
        }
        print(message, exception);
    }

    /** The JDK's default handler would keep the first {@code System.err}, and is gone once the JVM has begun to exit. */
    private static boolean isSetUp() {
        String finder =
                System.LoggerFinder.getLoggerFinder().getClass().getModule().getName();
        return "java.logging".equals(finder) ? JavaLogging.hasHandlers() : !"java.base".equals(finder);
    }

    /** A class of its own, since a runtime image may leave that module out. */
    private static final class JavaLogging {
        static boolean hasHandlers() {
            for (Logger logger = Logger.getLogger(NAME); logger != null; logger = logger.getParent()) {
                for (Handler handler : logger.getHandlers()) {
                    if (handler.getClass() != ConsoleHandler.class
                            || handler.getFormatter().getClass() != SimpleFormatter.class) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    private static void print(String message, @Nullable Throwable exception) {
        System.err.println(message);
        if (exception == null) {
            return;
        }
        try {
            exception.printStackTrace(System.err);
        } catch (Throwable unprintable) {
            System.err.println(exception.getClass().getName() + " could not be printed: " + unprintable.getClass());
        }
    }
}
