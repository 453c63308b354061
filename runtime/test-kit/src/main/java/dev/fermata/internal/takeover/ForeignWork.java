package dev.fermata.internal.takeover;

import dev.fermata.internal.engine.Fiber;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The jobs that a loop has taken from executors and has yet to run. Only the loop's thread touches its state. */
final class ForeignWork {
    private final Takeover takeover;
    private final Set<ForeignJob> pending = new LinkedHashSet<>();

    /** For each executor or worker that runs one job at a time, its jobs in that order. */
    private final IdentityHashMap<Object, NavigableSet<ForeignJob>> lines = new IdentityHashMap<>(2);

    private final Queue<ForeignJob> changed = new ArrayDeque<>(1);

    /** In a simulation, the task that each job's task works for. */
    private final IdentityHashMap<Fiber, Fiber> clients = new IdentityHashMap<>(0);

    /** Whether a job's own code is running. */
    boolean isInJob;

    private long added;

    ForeignWork(Takeover takeover) {
        this.takeover = takeover;
    }

    /** Returns the job's number. */
    long add(ForeignJob job) {
        pending.add(job);
        return ++added;
    }

    /** The running task has started a job's task. One that a job starts works for the same task as that. */
    void noteClientOf(Fiber task) {
        Fiber creator = takeover.scheduler.currentFiber();
        if (takeover.isSimulation()) {
            clients.put(task, creator == null ? task : clients.getOrDefault(creator, creator));
        }
    }

    @Nullable
    Fiber clientOf(Fiber task) {
        return clients.isEmpty() ? null : clients.get(task);
    }

    /** The job has been started or cancelled. */
    void noteChanged(ForeignJob job) {
        if (takeover.isSimulation()) {
            changed.add(job);
        }
    }

    @Nullable
    Fiber nextChore() {
        Fiber task = null;
        while (task == null && !changed.isEmpty()) {
            task = changed.remove().taskWithChore();
        }
        return task;
    }

    void joinLine(ForeignJob job) {
        if (job.source.isSerial()) {
            lines.computeIfAbsent(job.source.executor(), key -> new TreeSet<>(ForeignJob.IN_TURN))
                    .add(job);
        }
    }

    void remove(ForeignJob job) {
        NavigableSet<ForeignJob> line = lines.get(job.source.executor());
        if (pending.remove(job) && line != null && line.remove(job) && line.isEmpty()) {
            lines.remove(job.source.executor());
        }
    }

    /** The job that must end before this one runs, if any. */
    @Nullable
    ForeignJob ahead(ForeignJob job) {
        NavigableSet<ForeignJob> line = lines.get(job.source.executor());
        ForeignJob ahead = line == null ? null : line.lower(job);
        // One whose host has crashed had no chance to leave.
        while (line != null && ahead != null && !ahead.isLive()) {
            remove(ahead);
            ahead = line.lower(job);
        }
        return ahead;
    }

    boolean hasPending() {
        return pending.stream().anyMatch(ForeignJob::isLive);
    }

    /** For another thread, while the loop's is blocked. */
    boolean mayHavePending() {
        return !pending.isEmpty();
    }

    boolean hasPendingOf(Object executor) {
        return pending.stream().anyMatch(job -> job.isLive() && job.source.belongsTo(executor));
    }

    void cancelAllOf(Object executor) {
        takeover.scheduler.runOnLoop(() -> pending.stream()
                .filter(job -> job.source.belongsTo(executor))
                .toList()
                .forEach(ForeignJob::cancel));
    }
}
