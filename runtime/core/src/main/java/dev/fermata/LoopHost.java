package dev.fermata;

import dev.fermata.internal.engine.Host;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Connects a scheduler to its loop and to the API's exception types. */
final class LoopHost implements Host {
    final Loop loop;

    LoopHost(Loop loop) {
        this.loop = loop;
    }

    @Override
    public Throwable newCancellation() {
        return new CancelledError(null, false);
    }

    @Override
    public Throwable newInterruption() {
        return new KeyboardInterrupt();
    }

    @Override
    public boolean isCancellation(Throwable failure) {
        return failure instanceof CancelledError;
    }

    @Override
    public void reportSuppressed(Throwable cancellation, Object task) {
        for (Throwable failure : ((CancelledError) cancellation).takeSuppressed()) {
            if (failure instanceof CancelledError interruptedCleanup) {
                reportSuppressed(interruptedCleanup, task);
            } else {
                report("The cleanup of cancelled task " + task + " failed", failure, task);
            }
        }
    }

    @Override
    public void report(String message, @Nullable Throwable failure, @Nullable Object future) {
        loop.callExceptionHandler(new ExceptionContext(
                message, Optional.ofNullable(failure), Optional.ofNullable((Awaitable<?>) future)));
    }
}
