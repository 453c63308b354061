package dev.fermata.internal.monitor;

import dev.fermata.ExceptionContext;
import java.io.PrintWriter;
import java.io.StringWriter;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** A failure that went to the exception handler. Its trace is text, since JFR's own would be that of the report. */
@Name("dev.fermata.UnawaitedFailure")
@Label("Unawaited Failure")
@Category("Fermata")
@StackTrace(false)
final class UnawaitedFailureEvent extends Event {
    @Label("Task")
    @Nullable
    String task;

    @Label("Message")
    @Nullable
    String message;

    @Label("Exception Class")
    @Nullable
    String exceptionClass;

    @Label("Trace")
    @Nullable
    String trace;

    static void commitFor(ExceptionContext report) {
        Throwable failure = report.exception().orElse(null);
        UnawaitedFailureEvent event = new UnawaitedFailureEvent();
        if (failure == null || !event.isEnabled()) {
            return;
        }
        event.task = report.future().map(Object::toString).orElse(null);
        event.message = report.message();
        event.exceptionClass = failure.getClass().getName();
        StringWriter text = new StringWriter();
        try {
            failure.printStackTrace(new PrintWriter(text));
        } finally {
            event.trace = text.toString();
            event.commit();
        }
    }
}
