package dev.fermata.internal.monitor;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** A step that held its loop. The Java stack at its end would show only the scheduler. */
@Name("dev.fermata.SlowStep")
@Label("Slow Step")
@Category("Fermata")
@Threshold("100 ms")
@StackTrace(false)
final class SlowStepEvent extends Event {
    @Label("Task")
    @Nullable
    String task;

    @Label("From")
    @Nullable
    String from;

    @Label("To")
    @Nullable
    String to;
}
