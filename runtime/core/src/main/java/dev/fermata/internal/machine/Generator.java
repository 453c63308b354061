package dev.fermata.internal.machine;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.InCleanup;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Tasks;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs state machines from one {@code emit} to the next, in the task of whoever asks. */
public final class Generator<T> implements AsyncIterator<T> {
    private static final String CANCELLED =
            "A cancel or timeout struck inside next() and ended this generator, so it has"
                    + " no more items. To wait with a keep-alive, make next() a task and await waitFor(shield(task), ...) until"
                    + " that is done.";
    private static final String OUTLIVED = "This generator was stopped when the loop that started it ended. Consume it"
            + " within one run, or call its method again.";

    private final GeneratorStack bodies;

    /** The loop that will stop it if it is left. */
    private @Nullable Scheduler watchedBy;

    /**
     * Whether its consumer keeps a context apart for it, so that what it sets there flows back to nobody.
     * Such a consumer also stops it.
     */
    private boolean hasOwnContext;

    /** Notes that of an iterator, and returns it. */
    public static <T> AsyncIterator<T> withOwnContext(AsyncIterator<T> items) {
        if (requireNonNull(items, "The iterator to publish is null") instanceof Generator<T> generator) {
            generator.hasOwnContext = true;
        }
        return items;
    }

    Generator(StateMachine<?> machine) {
        this(new GeneratorStack(machine));
    }

    private Generator(GeneratorStack bodies) {
        this.bodies = bodies;
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Pull<>(false, null);
    }

    /** As {@link #next}, but each item goes to the sink first. Only one that it answers false to is returned. */
    public Coroutine<Optional<T>> feed(Predicate<T> sink) {
        return new Pull<>(false, sink);
    }

    @Override
    public Coroutine<Void> stop() {
        return new Pull<>(true, null);
    }

    /** Stops the iterator of an {@code awaitEach} that is left early, and loses no failure or cancel on the way. */
    @Async
    @SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
    static Coroutine<Void> stop(AsyncIterator<?> iterator, @Nullable Throwable leftBy) {
        try {
            return iterator.stop();
        } catch (Throwable failure) {
            if (leftBy == null || leftBy == failure) {
                throw failure;
            } else if (failure instanceof CancelledError) {
                throw Unchecked.rethrow(Failures.keeping(failure, leftBy));
            }
            Failures.keeping(leftBy, failure);
            return done();
        }
    }

    /** The machines that hand out the iterator's items from now on. */
    private static GeneratorStack bodiesOf(AsyncIterator<?> iterator) {
        if (iterator instanceof Generator<?> other && !other.bodies.busy && other.bodies.innermost() != null) {
            other.unwatch();
            InCleanup.resume(Fibers.current(), other.bodies.openCleanups, null);
            other.bodies.openCleanups = 0;
            return other.bodies;
        }
        return ((Generator<?>) forward(iterator)).bodies;
    }

    @Async
    private static <T> AsyncIterator<T> forward(AsyncIterator<T> items) {
        for (T item : awaitEach(items)) {
            emit(item);
        }
        return end();
    }

    private void watch(Scheduler scheduler) {
        watchedBy = scheduler;
        GeneratorStack left = bodies;
        // The context says whose it is, since that of a host which has crashed must not clean up.
        Locals starter = scheduler.environment().isSimulated() ? Locals.capture() : null;
        scheduler.generators().watch(this, self -> {
            left.cutShort = OUTLIVED;
            Generator<?> standIn = new Generator<>(left);
            standIn.watchedBy = scheduler;
            scheduler
                    .generators()
                    .spare(Tasks.start(scheduler, standIn.stop(), starter != null ? starter : Locals.capture())
                            .named("cleanup of a generator"));
        });
    }

    private void unwatch() {
        if (watchedBy != null) {
            Scheduler scheduler = watchedBy;
            scheduler.runOnLoop(() -> scheduler.generators().forget(this));
        }
    }

    /** Stands in the chain of awaits for the machines, which outlive it, and passes awaits and outcomes through. */
    private final class Pull<R extends @Nullable Object> extends Coroutine<R> {
        private final boolean stops;
        private final @Nullable Predicate<T> sink;
        private Generator<?> owner = Generator.this;
        private GeneratorStack bodies = owner.bodies;

        /** How deep in cleanup the consumer is. */
        private int cleanupDepth;

        /** What was thrown at the emit to stop the machine. */
        private @Nullable Throwable stopping;

        /** What was thrown at an emit after that. A machine that emits yet again is abandoned. */
        private @Nullable IllegalStateException misuse;

        Pull(boolean stops, @Nullable Predicate<T> sink) {
            this.sink = sink;
            this.stops = stops;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            // A generator that another has returned can still be used, through that one.
            for (Generator<?> taker = bodies.taker(); state == 0 && taker != null; taker = bodies.taker()) {
                owner = taker;
                bodies = taker.bodies;
            }
            StateMachine<?> machine = bodies.innermost();
            if (state != 0) {
                passOutcomeTo(requireNonNull(machine));
            } else if (!stops && bodies.cutShort != null) {
                throw new IllegalStateException(bodies.cutShort);
            } else if (machine == null) {
                return finish();
            } else if (bodies.busy) {
                throw new IllegalStateException(
                        "This generator is already running. Let one task consume it, or share an AsyncQueue instead.");
            } else if (stops && machine.isRunning()) {
                bodies.pop();
                return finish();
            } else if (stops) {
                stopping = Fibers.newCancellation(fiber);
                machine.failAwait(stopping);
            } else if (owner.watchedBy == null && !owner.hasOwnContext) {
                owner.watch(Scheduler.of(fiber));
            }
            if (!bodies.busy) {
                cleanupDepth = InCleanup.depth(fiber);
                InCleanup.resume(fiber, bodies.openCleanups, null);
            }
            bodies.busy = true;
            try {
                Object item = advance();
                if (state == 0) {
                    // An emit in a finally block doesn't make cleanup of the consumer's code.
                    bodies.openCleanups = InCleanup.leaveTo(fiber, cleanupDepth);
                }
                return item;
            } catch (Throwable failure) {
                bodies.openCleanups = 0;
                InCleanup.leaveTo(fiber, cleanupDepth);
                finish();
                if (failure != stopping) {
                    bodies.cutShort = !stops && failure instanceof CancelledError ? CANCELLED : bodies.cutShort;
                    throw failure;
                }
                Scheduler.of(fiber).hooks().reportSuppressed(failure, fiber);
                return null;
            }
        }

        /** Runs machines until one emits or suspends, or the last has ended. */
        private @Nullable Object advance() throws Throwable {
            for (StateMachine<?> machine = bodies.innermost(); machine != null; machine = bodies.innermost()) {
                Object awaited;
                try {
                    awaited = machine.resumeAt(depth);
                } catch (Throwable failure) {
                    failInnermost(failure);
                    continue;
                }
                if (awaited instanceof ReturnedIterator handover) {
                    delegate(handover);
                } else if (machine.isRunning()) {
                    StateMachine<?> outer = bodies.pop();
                    if (outer != null && stopping != null) {
                        outer.failAwait(stopping);
                    }
                } else if (machine.hasEmitted) {
                    machine.hasEmitted = false;
                    if (stops) {
                        refuseItem(machine);
                    } else if (sink == null || !sink.test(Unchecked.<T>cast(awaited))) {
                        bodies.busy = false;
                        return Optional.of(requireNonNull(awaited));
                    }
                } else {
                    slot = awaited;
                    state = 1;
                    return null;
                }
            }
            return finish();
        }

        private void delegate(ReturnedIterator handover) throws Throwable {
            AsyncIterator<?> items = handover.items();
            boolean replaces = handover.replaces();
            try {
                if (owner.hasOwnContext && items instanceof StreamCall<?> call) {
                    bodies.keepContext(replaces);
                    items = call.takeOver();
                }
                bodies.push(bodiesOf(items), replaces, owner);
            } catch (Exception | StackOverflowError failure) {
                bodies.restoreContext();
                if (replaces) {
                    failInnermost(failure);
                } else {
                    requireNonNull(bodies.innermost()).failAwait(failure);
                }
            }
        }

        /** Ends the innermost machine, and throws its failure in the one that returned it, or else here. */
        private void failInnermost(Throwable failure) throws Throwable {
            StateMachine<?> outer = bodies.pop();
            if (outer == null) {
                throw failure;
            }
            outer.failAwait(failure);
        }

        private void refuseItem(StateMachine<?> machine) throws Throwable {
            if (misuse != null) {
                failInnermost(misuse);
                return;
            }
            misuse = new IllegalStateException(
                    "A generator emitted after its consumer had left. Let the CancelledError from emit pass.");
            machine.failAwait(misuse);
        }

        private @Nullable Object finish() {
            bodies.busy = false;
            owner.unwatch();
            return stops ? null : Optional.empty();
        }

        /** A stop that is cancelled before it starts still begins the cleanup. */
        @Override
        protected @Nullable Frame cleanupIfNeverStarted() {
            return stops ? stopAndEndCancelled() : null;
        }

        @Override
        protected @Nullable StackTraceElement location() {
            StateMachine<?> machine = bodies.innermost();
            return machine == null ? null : machine.location();
        }
    }

    @Async
    private Coroutine<Void> stopAndEndCancelled() {
        await(stop());
        throw Failures.cancellation();
    }
}
