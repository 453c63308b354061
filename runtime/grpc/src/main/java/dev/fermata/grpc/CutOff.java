package dev.fermata.grpc;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.concurrent.CancellationException;

/**
 * Carries the status of a call that was cancelled or ran out of time. That often comes together with the cancel of the
 * task that waits for it. Fermata reports a failure that a cancel has overtaken, unless it is a {@code
 * CancellationException}.
 */
final class CutOff extends CancellationException {
    private static final long serialVersionUID = 1L;

    private final StatusRuntimeException status;

    private CutOff(StatusRuntimeException status) {
        super(status.getMessage());
        this.status = status;
    }

    static Throwable wrapIfOne(Throwable failure) {
        if (failure instanceof StatusRuntimeException status) {
            Status.Code code = status.getStatus().getCode();
            if (code == Status.Code.CANCELLED || code == Status.Code.DEADLINE_EXCEEDED) {
                return new CutOff(status);
            }
        }
        return failure;
    }

    /** The status, with the awaiting callers that have been added to this trace. */
    StatusRuntimeException unwrap() {
        status.setStackTrace(getStackTrace());
        return status;
    }
}
