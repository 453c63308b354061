package dev.fermata;

import dev.fermata.internal.loop.LoopCore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Several loops, each on a daemon thread of its own, to use more than one core. Reach one with {@link Loop#call} or {@link
 * Loop#submit}. All methods are safe from any thread.
 */
public final class LoopGroup {
    private static final AtomicInteger GROUPS = new AtomicInteger();

    private final List<LoopCore> cores;
    private final List<Loop> loops;
    private final AtomicLong next = new AtomicLong();

    private LoopGroup(List<LoopCore> cores) {
        this.cores = cores;
        loops = cores.stream().map(core -> core.loop).toList();
    }

    /**
     * Starts this many loops.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public static LoopGroup create(int loops) {
        if (loops < 1) {
            throw new IllegalArgumentException("A group needs 1 loop or more, not " + loops);
        }
        String name = "fermata-group-" + GROUPS.incrementAndGet() + "-";
        List<LoopCore> cores = new ArrayList<>();
        try {
            for (int number = 1; number <= loops; number++) {
                cores.add(LoopCore.onDaemonThread(name + number));
            }
        } catch (OutOfMemoryError noMoreThreads) {
            var unused = LoopCore.shutdownAll(cores);
            throw noMoreThreads;
        }
        return new LoopGroup(cores);
    }

    /** Its loops, in a list that can't be changed. */
    public List<Loop> loops() {
        return loops;
    }

    /** Returns each of its loops in turn. */
    public Loop next() {
        return loops.get(Math.floorMod(next.getAndIncrement(), loops.size()));
    }

    /** {@linkplain Loop#shutdown Shuts down} each of its loops. The future completes when all have ended. */
    public CompletableFuture<@Nullable Void> shutdown() {
        return LoopCore.shutdownAll(cores);
    }
}
