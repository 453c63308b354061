package dev.fermata.internal.library;

import dev.fermata.Loop;
import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the loop for work that a framework starts. */
public final class Loops {

    private static final List<SharedLoop> PER_CORE = IntStream.rangeClosed(
                    1, Runtime.getRuntime().availableProcessors())
            .mapToObj(number -> new SharedLoop("fermata-loop-" + number))
            .toList();

    private static final AtomicInteger NEXT = new AtomicInteger();

    private Loops() {}

    /** Finds the carriers and host finders of the calling thread's application, which reads its jars the first time. */
    public static void searchApplication() {
        Access.get().searchHostFinders();
        Carriers.searchApplication();
        // A carrier's first call may initialise its library, which reads files too.
        var unused = Locals.capture(null);
    }

    /** The next of the shared ones. */
    public static LoopHost shared() {
        return PER_CORE.get(Math.floorMod(NEXT.getAndIncrement(), PER_CORE.size()))
                .host();
    }

    /** Whether a blocking wait of the calling code would keep that loop from running. */
    static boolean needsCaller(Scheduler scheduler) {
        return scheduler.needsThisThread()
                || (scheduler.isHosted() && Access.get().isCallersLoop(LoopHost.of(scheduler).loop));
    }

    /** The running loop, or else a new one on this thread if that is an event loop. */
    static @Nullable LoopHost ofCaller(@Nullable Scheduler running) {
        if (running != null) {
            return LoopHost.of(running);
        }
        Loop found = Access.get().loopForCaller();
        return found == null ? null : LoopHost.of(found).lentToFrameworks();
    }
}
