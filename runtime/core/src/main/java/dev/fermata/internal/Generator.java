package dev.fermata.internal;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a state machine from one {@code emit} to the next, in the task of whoever asks. */
final class Generator<T> implements AsyncIterator<T> {
    /** Null once it has ended. */
    private @Nullable StateMachine<?> machine;

    private boolean busy;

    Generator(StateMachine<?> machine) {
        this.machine = machine;
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Pull<>(false);
    }

    @Override
    public Coroutine<Void> stop() {
        return new Pull<>(true);
    }

    /** Stands in the chain of awaits for the machine, which outlives it, and passes awaits and outcomes through. */
    private final class Pull<R extends @Nullable Object> extends Coroutine<R> {
        private final boolean stops;

        /** What was thrown at the emit to stop the machine. */
        private @Nullable Throwable stopping;

        /** What was thrown at an emit after that. A machine that emits yet again is abandoned. */
        private @Nullable IllegalStateException misuse;

        Pull(boolean stops) {
            this.stops = stops;
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            StateMachine<?> running = machine;
            if (running == null) {
                return end();
            } else if (state != 0) {
                passOutcomeTo(running);
            } else if (busy) {
                throw new IllegalStateException(
                        "This generator is already running. Let one task consume it, or share an AsyncQueue instead.");
            } else if (stops && running.isRunning()) {
                return end();
            } else if (stops) {
                stopping = Scheduler.of(fiber).newCancellation();
                running.failAwait(stopping);
            }
            busy = true;
            try {
                return advance(running);
            } catch (Throwable failure) {
                end();
                if (!failure.equals(stopping)) {
                    throw failure;
                }
                Scheduler.of(fiber).host().reportSuppressed(failure, fiber);
                return null;
            }
        }

        private @Nullable Object advance(StateMachine<?> running) throws Throwable {
            Object awaited = running.resumeAt(depth);
            while (stops && awaited instanceof Emit) {
                if (misuse != null) {
                    throw misuse;
                }
                misuse = new IllegalStateException(
                        "A generator emitted after its consumer had left. Let the CancelledError from emit pass.");
                running.failAwait(misuse);
                awaited = running.resumeAt(depth);
            }

            if (awaited instanceof Emit emit) {
                busy = false;
                return Optional.of(emit.item);
            } else if (running.isRunning()) {
                return end();
            }
            slot = awaited;
            state = 1;
            return null;
        }

        private @Nullable Object end() {
            if (machine != null) {
                machine.ended();
                machine = null;
            }
            return stops ? null : Optional.empty();
        }

        @Override
        protected @Nullable StackTraceElement location() {
            return machine == null ? null : machine.location();
        }
    }
}
