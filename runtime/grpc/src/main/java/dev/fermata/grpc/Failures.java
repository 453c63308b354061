package dev.fermata.grpc;

import static dev.fermata.Asyncio.getEventLoop;

import dev.fermata.ExceptionContext;
import dev.fermata.Task;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the failures that are meant for a client from those that are meant for the log. */
final class Failures {
    private Failures() {}

    /**
     * Unlike gRPC, this doesn't search the causes: a status that the code has wrapped is not its answer. Nor is {@code
     * OK} one, which would make half a stream pass for a whole one.
     */
    static boolean isStatus(Throwable failure) {
        return (failure instanceof StatusRuntimeException || failure instanceof StatusException)
                && !Status.fromThrowable(failure).isOk();
    }

    /** Must be called on a loop. */
    static void report(String message, Throwable failure, @Nullable Task<?> task) {
        getEventLoop()
                .callExceptionHandler(new ExceptionContext(message, Optional.of(failure), Optional.ofNullable(task)));
    }
}
