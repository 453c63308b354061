package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StackHeadroom;
import java.util.function.Supplier;

/** The permits of any number of loops. */
final class SharedPermits extends Permits {
    private final SharedGuard monitor = new SharedGuard();

    SharedPermits(int count, Kind kind) {
        super(count, kind);
    }

    @Override
    Coroutine<Permit> acquire() {
        return new Acquire() {
            @Override
            protected boolean suspends(Frame caller) {
                return monitor.call(() -> takeSpare() ? gives(caller, newPermit()) : parks(caller, joinLine()));
            }

            @Override
            public boolean discardsAnywhere() {
                return true;
            }
        };
    }

    private SharedGuard.Wait joinLine() {
        return monitor.join(waiting, wait -> new Acquirer() {
            @Override
            protected void woken() {
                wait.wakeSoon();
            }
        });
    }

    @Override
    int available() {
        return monitor.call(this::spare);
    }

    @Override
    void releaseFromAnyThread(Permit permit) {
        withHeadroom(() -> releaseOnce(permit));
    }

    @Override
    void add() {
        withHeadroom(this::release);
    }

    private void withHeadroom(Runnable release) {
        monitor.run(() -> {
            if (!waiting.isEmpty()) {
                StackHeadroom.require();
            }
            release.run();
        });
    }

    @Override
    void checkThread() {}

    @Override
    <R> R change(Supplier<R> change) {
        return monitor.call(change);
    }

    @Override
    Permits newBell() {
        return new SharedPermits(0, Kind.BELL);
    }

    @Override
    Scheduler acquiringLoop() {
        return requireNonNull(Scheduler.running());
    }

    /** Each loop numbers its own tasks, so a name alone could mean several. */
    @Override
    String nameOf(Fiber task) {
        Thread thread = Scheduler.of(task).thread();
        return task + (thread == null ? " of a loop that has ended" : " on thread \"" + thread.getName() + "\"");
    }
}
