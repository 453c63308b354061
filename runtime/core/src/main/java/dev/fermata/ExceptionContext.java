package dev.fermata;

import static java.util.Objects.requireNonNull;

import java.util.Optional;

/**
 * What an {@link ExceptionHandler} is told.
 *
 * @param message what happened
 * @param exception the failure; absent for a warning
 * @param future the task or promise concerned, if any
 */
public record ExceptionContext(String message, Optional<Throwable> exception, Optional<Awaitable<?>> future) {
    /** Refuses nulls. */
    public ExceptionContext {
        requireNonNull(message, "message");
        requireNonNull(exception, "exception");
        requireNonNull(future, "future");
    }

    /** The future, when it is a task. */
    public Optional<Task<?>> task() {
        return future.orElse(null) instanceof Task<?> task ? Optional.of(task) : Optional.empty();
    }
}
