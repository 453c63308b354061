package dev.fermata.internal.loop;

import dev.fermata.Loop;
import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.primitive.ApiAccess;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the loop for work that a framework starts. */
public final class LoopPicker {

    private static final List<SharedLoop> PER_CORE = IntStream.rangeClosed(
                    1, Runtime.getRuntime().availableProcessors())
            .mapToObj(number -> new SharedLoop("fermata-loop-" + number))
            .toList();

    private static final AtomicInteger NEXT = new AtomicInteger();

    private LoopPicker() {}

    /** Finds the carriers and host finders of the calling thread's application, which reads its jars the first time. */
    public static void searchApplication() {
        ApiAccess.get().searchHostFinders();
        Carriers.searchApplication();
        // A carrier's first call may initialise its library, which reads files too.
        var unused = Locals.capture(null);
    }

    /** The next of the shared ones. */
    public static LoopCore shared() {
        return PER_CORE.get(Math.floorMod(NEXT.getAndIncrement(), PER_CORE.size()))
                .core();
    }

    /** Whether a blocking wait of the calling code would keep that loop from running. */
    static boolean needsCaller(Scheduler scheduler) {
        return scheduler.needsThisThread()
                || (scheduler.isHosted() && ApiAccess.get().isCallersLoop(LoopCore.of(scheduler).loop));
    }

    /** The running loop, or else a new one on this thread if that is an event loop. */
    static @Nullable LoopCore ofCaller(@Nullable Scheduler running) {
        if (running != null) {
            return LoopCore.of(running);
        }
        Loop found = ApiAccess.get().loopForCaller();
        return found == null ? null : LoopCore.of(found).lentToFrameworks();
    }
}
