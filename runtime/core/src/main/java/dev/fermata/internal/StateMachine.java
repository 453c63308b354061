package dev.fermata.internal;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.InCleanup;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.flow.LoopIterator;
import dev.fermata.internal.library.Failures;
import dev.fermata.internal.library.Finished;
import dev.fermata.internal.library.FutureWait;
import dev.fermata.internal.library.Operation;
import dev.fermata.internal.library.Resource;
import dev.fermata.internal.library.SharedLoop;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A rewritten async body. A generated subclass holds the variables that live across an await, and a {@link Step} holds
 * the logic. A step has suspended if the machine {@link #isResuming} when it returns.
 *
 * <ol>
 *   <li>The runtime calls the step once to start, and once for each resume. Awaits are numbered from 1, in source order.
 *   <li>The step starts an await with {@link #suspendsOn}. On true it saves its variables and returns, and runs no user
 *       code on the way out. What it returns then is ignored.
 *   <li>On false, or on a resume once it has skipped to that await, it calls {@link #awaited()} exactly once.
 *   <li>A step that returns while the machine {@link #isRunning} has ended with that value. One that throws has failed.
 *   <li>The runtime calls {@link #release} before each save and at the end, and {@link #position} for stack traces.
 * </ol>
 *
 * <p>Neither this class nor its supertypes may declare member types: they would hide users' types in the subclasses. Nor
 * may they have a method called {@code save}, since the subclasses declare their own.
 *
 * @param <T> the type of the body's value
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // Generated code has the types that javac gave the user's code.
public abstract class StateMachine<T extends @Nullable Object> extends Coroutine<T> {
    /** Every 64th level of awaits is started by the task instead of its caller, which bounds the Java stack. */
    private static final int DIRECT_CALL_MASK = 63;

    private @Nullable Step<Object, ?> logic;

    /** Whether what it has suspended on is an item for its consumer. */
    boolean hasEmitted;

    /** For generated subclasses. */
    protected StateMachine() {}

    /** Gives the machine its logic, and returns it. */
    public static <T extends @Nullable Object, M extends StateMachine<T>> Coroutine<T> of(M machine, Step<M, T> step) {
        return ofInferred(machine, step);
    }

    /** As {@link #of}, for a value whose type can't be written down. */
    @SuppressWarnings("unchecked")
    public static <T extends @Nullable Object, M extends StateMachine<?>> Coroutine<T> ofInferred(
            M machine, Step<M, T> step) {
        StateMachine<T> typed = (StateMachine<T>) machine;
        typed.logic = (Step<Object, ?>) (Step<?, ?>) step;
        return typed;
    }

    /** As {@link #of}, for a generator. */
    public static <T, M extends StateMachine<@Nullable Void>> AsyncIterator<T> generator(
            M machine, Step<M, @Nullable Void> step) {
        return new Generator<>((StateMachine<?>) ofInferred(machine, step));
    }

    /** As {@link #of}, for a method that returns a future: the machine is made a task at once. */
    public static <T extends @Nullable Object, M extends StateMachine<T>> CompletableFuture<T> future(
            M machine, Step<M, T> step) {
        return SharedLoop.start(of(machine, step));
    }

    /** Where in the user's source the machine stands. Implemented with {@link #at}. */
    protected abstract StackTraceElement position();

    /** The position of the current state, given the line of the declaration followed by that of each await. */
    protected final StackTraceElement at(String method, String file, int... lines) {
        Class<?> owner = Objects.requireNonNullElse(getClass().getEnclosingClass(), getClass());
        return new StackTraceElement(owner.getName(), method, file, lines[state]);
    }

    /** Drops the saved references. Called before each suspension saves anew, and at the end. */
    protected void release() {}

    /** Whether the step is running the user's code, rather than skipping forward to an await. */
    public final boolean isRunning() {
        return state == 0;
    }

    /** Whether the step is skipping forward to the await that it suspended at. */
    public final boolean isResuming() {
        return state != 0;
    }

    /** The number of the await that the step is skipping forward to, or 0 if it is running. */
    public final int resumePoint() {
        return state;
    }

    /** Whether the step must enter the code that ends with the given await. */
    public final boolean reaches(int await) {
        return state <= await;
    }

    /**
     * Starts an await. On false, {@link #awaited} has the value; a failure that is known at once is thrown from here.
     * On true, the step must save its variables and return.
     */
    @SuppressWarnings("NullAway") // An unused machine has its logic.
    public final boolean suspendsOn(Awaitable<?> awaitable, int await) throws Throwable {
        // The callee is stored nowhere unless it suspends, so the JIT can do without allocating it.
        if (awaitable instanceof StateMachine<?> callee && callee.depth == 0 && (depth & DIRECT_CALL_MASK) != 0) {
            callee.depth = depth + 1;
            Step<Object, ?> calleeLogic = callee.logic;
            callee.logic = null;
            Object value;
            try {
                value = calleeLogic.run(callee);
            } catch (Throwable failure) {
                Fibers.traceInRunning(failure);
                throw failure;
            }
            if (callee.state == 0) {
                slot = value;
                return false;
            }
            callee.logic = calleeLogic;
            slot = callee;
        } else if (!mustSuspendFor(awaitable, depth + 1)) {
            return false;
        }
        state = (short) await;
        release();
        return true;
    }

    /** Gives an operand the target type that it had. Were {@link #suspendsOn} generic, javac would infer at every await. */
    public final <V extends @Nullable Object> Awaitable<V> typed(Awaitable<V> awaitable) {
        return awaitable;
    }

    /** What a step returns when it suspends. */
    public final T suspended() {
        return Unchecked.cast(null);
    }

    /** Ends an await: goes back to running, then returns the value or throws the failure. */
    public final <V extends @Nullable Object> V awaited() throws Throwable {
        return Unchecked.cast(takeOutcome());
    }

    /** As {@link #awaited()}. The argument only carries the type. */
    public final <V extends @Nullable Object> V awaited(@Nullable Awaitable<V> typeWitness) throws Throwable {
        return awaited();
    }

    /** What to await for a stage. */
    public final <V extends @Nullable Object> Coroutine<V> stage(CompletionStage<V> stage) {
        return Asyncio.from(stage);
    }

    /** What a generator awaits, at once, to emit the item. */
    public final <V> Awaitable<Void> emit(V item) {
        slot = Objects.requireNonNull(item, "A generator can't emit null. Emit an Optional instead.");
        hasEmitted = true;
        return Emit.ITEM_IN_SLOT;
    }

    /** What a generator awaits to emit all the items of the iterator that it returns from inside a {@code try}. */
    public final Awaitable<Void> emitAll(AsyncIterator<?> items) {
        return new Handover(Handover.Kind.ITEMS, Objects.requireNonNull(items, "A generator returned null"));
    }

    /** As {@link #emitAll}, where the generator has nothing left to do. It is never resumed. */
    public final Awaitable<Void> continueWith(AsyncIterator<?> items) {
        return new Handover(Handover.Kind.REST, Objects.requireNonNull(items, "A generator returned null"));
    }

    /** What an {@code awaitEach} awaits for its next item. */
    public final <V> Coroutine<Optional<V>> next(AsyncIterator<V> iterator) {
        return iterator instanceof LoopIterator<V> known ? known.nextInLoop() : iterator.next();
    }

    /** What to await when an {@code awaitEach} is left, by this failure or by none. An exhausted iterator is null. */
    public final Awaitable<Void> stop(@Nullable AsyncIterator<?> iterator, @Nullable Throwable failure) {
        return iterator == null ? Asyncio.done() : asCleanup(Generator.stop(iterator, failure), failure);
    }

    /** An unchecked cast. */
    public final <V extends @Nullable Object> V cast(@Nullable Object value) {
        return Unchecked.cast(value);
    }

    /** The saved value when resuming, and otherwise the fresh one. */
    public final <V extends @Nullable Object> V restored(V fresh, @Nullable Object saved) {
        return isResuming() ? Unchecked.cast(saved) : fresh;
    }

    /** The value, or a {@link NullPointerException}. */
    public final <V> V nonNull(@Nullable V value) {
        return Objects.requireNonNull(value);
    }

    /** True. It lets a condition assign a pattern variable. */
    public final boolean bound(@Nullable Object assignedPatternVariable) {
        return true;
    }

    /** Closes a resource as try-with-resources does, given what the body threw or null. */
    public final void close(@Nullable AutoCloseable resource, @Nullable Throwable failure) throws Throwable {
        if (resource == null) {
            return;
        }
        try {
            resource.close();
        } catch (Throwable closeFailure) {
            if (failure == null) {
                throw closeFailure;
            }
            failure.addSuppressed(closeFailure);
        }
    }

    /** What to await to close a resource, given what the body threw or null. */
    public final Awaitable<Void> closeAsync(@Nullable AsyncCloseable resource, @Nullable Throwable failure) {
        return resource == null ? Asyncio.done() : asCleanup(resource.closeAsync(failure), failure);
    }

    private static Awaitable<Void> asCleanup(Awaitable<Void> closing, @Nullable Throwable failure) {
        return closing instanceof Finished ? closing : Closing.of(closing, failure);
    }

    /** Begins a {@code finally} block that awaits, given what its {@code try} threw or null. One cancel won't cut it. */
    public final void beginCleanup(@Nullable Throwable failure) {
        InCleanup.begin(Fibers.current(), failure);
    }

    /** Ends such a block, unless the step is only suspending in it. */
    public final void endCleanup(@Nullable Throwable failure) throws Throwable {
        Throwable overdue = isRunning() ? InCleanup.end(Fibers.current()) : null;
        if (overdue != null) {
            throw Failures.keeping(overdue, failure);
        }
    }

    /** Marks the wait for a future that nobody else holds, so that a cancel goes on to that. */
    public final <V extends @Nullable Object> Coroutine<V> owned(Coroutine<V> wait) {
        if (wait instanceof FutureWait future) {
            future.own();
        }
        return wait;
    }

    /** What to await for a stage or a blocking call whose value becomes the resource of a {@code try}. */
    public final <V extends @Nullable Object> Awaitable<V> resource(Coroutine<V> source) {
        return Resource.from((Operation<V>) source);
    }

    /** What to throw when an awaiting {@code finally} block has thrown, given what its {@code try} threw or null. */
    public final Throwable finallyFailed(Throwable thrown, @Nullable Throwable pending) {
        InCleanup.noteThrown(Fibers.current());
        return thrown instanceof CancelledError ? Failures.keeping(thrown, pending) : thrown;
    }

    /** What to throw when {@code closeAsync} has thrown, given what the body threw or null. */
    public final Throwable closeFailed(AsyncCloseable resource, Throwable thrown, @Nullable Throwable pending) {
        // These two account for the body's failure themselves, and may have reported it.
        return resource instanceof Timeout || resource instanceof TaskGroup
                ? thrown
                : Failures.keeping(thrown, pending);
    }

    /** For a place that javac takes to be reachable and that isn't. */
    public final AssertionError unreachable() {
        return new AssertionError("Generated code reached a place that it never should. This is a bug in Fermata.");
    }

    /** Runs a generator's next step, and gives what that awaits. It has ended if it {@link #isRunning} afterwards. */
    @SuppressWarnings("NullAway") // A machine has its logic until it has ended.
    final @Nullable Object resumeAt(int position) throws Throwable {
        depth = position;
        logic.run(this);
        Object awaited = slot;
        slot = null;
        return awaited;
    }

    /** Makes the await that a generator is suspended at throw. */
    final void failAwait(Throwable failure) {
        receive(failure, true);
    }

    @Override
    @SuppressWarnings("NullAway") // A machine has its logic until it has ended.
    protected final @Nullable Object step(Fiber fiber) throws Throwable {
        return logic.run(this);
    }

    @Override
    protected final void ended() {
        logic = null;
        release();
    }

    @Override
    protected final @Nullable StackTraceElement location() {
        return Positions.of(this, state);
    }
}
