package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Job;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Stepper;
import dev.fermata.internal.simulation.net.Machine;
import java.util.IdentityHashMap;
import java.util.function.Function;

/** Stalls tasks and hosts, and makes deadlines late. However they combine, nothing that is due waits longer than the limit. */
final class Pauses {
    /** When a task became ready, and until when it stalls by itself. */
    private record Wait(long since, long until) {}

    private final long longest;
    private final Clock clock;
    private final Chooser chooser;
    private final Story story;
    private final Function<Fiber, Machine> machines;

    // These are only asked, never listed, so their order can't leak into a run.
    private final IdentityHashMap<Fiber, Wait> waits = new IdentityHashMap<>(0);
    private final IdentityHashMap<Machine, Long> hostsUntil = new IdentityHashMap<>(0);
    private final IdentityHashMap<Job, Boolean> lateDeadlines = new IdentityHashMap<>(0);

    private long nextEnd = Nanos.FOREVER;

    Pauses(long longest, Clock clock, Chooser chooser, Story story, Function<Fiber, Machine> machines) {
        this.longest = longest;
        this.clock = clock;
        this.chooser = chooser;
        this.story = story;
        this.machines = machines;
    }

    /** Whether a task that is ready has to wait. A late sleep is such a wait too. */
    boolean stalls(Fiber task) {
        if (longest == 0) {
            return false;
        }
        Machine host = machines.apply(task);
        Wait wait = waits.computeIfAbsent(task, ready -> begin(ready, host));
        long until = Math.max(wait.until, Math.min(hostsUntil.getOrDefault(host, 0L), after(wait.since, longest)));
        if (until > clock.now()) {
            nextEnd = Math.min(nextEnd, until);
        }
        return until > clock.now();
    }

    private Wait begin(Fiber task, Machine host) {
        long now = clock.now();
        long nanos = chooser.pause(longest);
        if (nanos > 0 && chooser.pausesHost()) {
            hostsUntil.merge(host, after(now, nanos), Math::max);
            story.pause(() -> "stall the host " + host, nanos);
        } else if (nanos > 0) {
            story.pause(() -> "stall " + host.label(task.toString()), nanos);
        }
        return new Wait(now, after(now, nanos));
    }

    private static long after(long time, long nanos) {
        return time + Math.min(nanos, Nanos.FOREVER - 1 - time);
    }

    /** Sets a deadline that is due for later, and returns whether it did. */
    boolean postpones(Job timer, Stepper stepper) {
        if (longest == 0 || !(timer instanceof CancelScope deadline)) {
            return false;
        }
        long nanos = lateDeadlines.remove(timer) == null ? chooser.pause(longest) : 0;
        if (nanos > 0) {
            lateDeadlines.put(timer, true);
            stepper.postpone(timer, nanos);
            story.pause(() -> "hold back a timeout of " + deadline.fiber(), nanos);
        }
        return nanos > 0;
    }

    void beforeStep(Fiber task) {
        if (longest > 0) {
            waits.remove(task);
        }
    }

    /** When the first of the stalls ends that it has told of since it was last asked. */
    long takeNextEnd() {
        long end = nextEnd;
        nextEnd = Nanos.FOREVER;
        return end;
    }
}
