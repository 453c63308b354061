package dev.fermata.internal.inspect;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.SchedulerHooks;
import dev.fermata.internal.engine.StepWatcher;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Under {@code -Dfermata.debug=true}, warns of each job that holds the loop for too long. */
public final class SlowSteps implements StepWatcher {
    private static final long LIMIT_MILLIS = 100;

    private final SchedulerHooks host;
    private String from = "";
    private long start;

    public SlowSteps(SchedulerHooks host) {
        this.host = host;
    }

    @Override
    public void beforeStep(@Nullable Fiber fiber) {
        from = fiber == null ? "" : place(fiber, "its start");
        start = System.nanoTime();
    }

    @Override
    public void afterStep(@Nullable Fiber fiber) {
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
        return Objects.toString(Fibers.innermostAwait(fiber), otherwise);
    }
}
