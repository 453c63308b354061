package dev.fermata.internal.net;

import dev.fermata.CancelledError;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Fibers;

/** One run of a server's handler, in the running task. It decides whether the handler's end has cut a reply short. */
public final class HandlerRun {
    private final LingeringTransport transport;

    /** It cancels nothing, and only tells whether the task has been cancelled. */
    private final CancelScope scope = new CancelScope(Fibers.current());

    private boolean wroteAfterCancel;

    public HandlerRun(LingeringTransport transport) {
        this.transport = transport;
    }

    public void noteWrite() {
        wroteAfterCancel = scope.isCancelledFromOutside();
    }

    /** A cancel cuts nothing short between two requests, or if the handler's cleanup has had the last word. */
    public void failed(Throwable failure) {
        boolean wasCancelled = failure instanceof CancelledError && scope.isCancelledFromOutside();
        if (!wasCancelled || !(transport.isIdle() || wroteAfterCancel)) {
            transport.abort();
        }
    }

    public void end() {
        scope.close();
    }
}
