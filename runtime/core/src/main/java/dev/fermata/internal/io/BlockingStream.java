package dev.fermata.internal.io;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stream of the JDK's, with at most one call under way on another thread. */
abstract class BlockingStream implements IoResource {
    private final LoopAffinity owner = new LoopAffinity();

    private boolean closed;

    /** The call whose outcome has yet to be taken. Its value is a number of bytes. */
    @Nullable
    PendingCall<Integer> call;

    /** The stream's own close may block, and may be what ends a call that is stuck. So it gets a thread of its own. */
    abstract void closeOffTheLoop();

    @Override
    public final void checkUsable() throws IOException {
        owner.check();
        if (closed) {
            throw new IOException("The stream is closed");
        }
    }

    @Override
    public final Coroutine<Void> pace() {
        return IoResource.paceOn(requireNonNull(owner.scheduler()));
    }

    final Coroutine<Void> whenCallHasEnded() {
        return requireNonNull(call).whenDone();
    }

    /** Returns the value of the call, which has ended, or throws its failure. */
    final int takeOutcome() {
        PendingCall<Integer> ended = requireNonNull(call);
        call = null;
        return ended.result();
    }

    @Override
    public final void close() {
        Scheduler scheduler = owner.scheduler();
        if (scheduler != null) {
            scheduler.checkThread();
        }
        if (!closed) {
            closed = true;
            wakeWaiters();
            closeOffTheLoop();
        }
    }

    public final void wakeWaiters() {
        if (call != null) {
            call.wakeWaiters();
        }
    }

    /** Whether this is plain code, with no loop left that could finish something for it. */
    final boolean hasNoLoop() {
        Scheduler scheduler = owner.scheduler();
        return Scheduler.running() == null && (scheduler == null || scheduler.hasEnded());
    }
}
