package dev.fermata.internal.machine;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.internal.bridge.TaskStage;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Handles;
import dev.fermata.internal.engine.InCleanup;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.FutureWait;
import dev.fermata.internal.primitive.Operation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jetbrains.annotations.Async;
import org.jspecify.annotations.Nullable;

/**
 * One call of a rewritten async body. A generated subclass holds the arguments, and the variables that live across an await.
 * The body itself is the step: a method of the user's class that {@link #run} calls, or else a {@link Step}.
 *
 * <ol>
 *   <li>The runtime calls the step once to start, and once for each resume. Awaits are numbered from 1, in source order.
 *   <li>An await is three calls. The first, {@link #start} or an {@link #emit}, is made only if the machine {@link #isRunning}.
 *   <li>If {@link #suspendsAt} is true, the step saves its variables and returns, and runs no user code on the way out. What
 *       it returns then is ignored.
 *   <li>Otherwise, which includes a resume that has skipped to that await, it calls {@link #awaited()} exactly once.
 *   <li>A step that returns while the machine {@link #isRunning} has ended with that value. One that throws has failed.
 * </ol>
 *
 * <p>The annotations {@code Async.Schedule} and {@code Async.Execute} make IntelliJ's debugger show the awaiting callers.
 *
 * <p>Neither this class nor its supertypes may declare member types: they would hide users' types in the subclasses. It
 * is not abstract, since javac would then compare all its methods with one another for each subclass.
 *
 * @param <T> the type of the body's value
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // Generated code has the types that javac gave the user's code.
public class StateMachine<T extends @Nullable Object> extends Coroutine<T> {
    /** The version of this protocol, which javac copies into each subclass. Raise it, and the processor's, with any change. */
    public static final int FORMAT = 1;

    /** Every 64th level of awaits is started by the task instead of its caller, which bounds the Java stack. */
    private static final int DIRECT_CALL_MASK = 63;

    /** The state from the start of an await that must suspend until it is told its number. */
    private static final short STARTED = -1;

    /** Lets tests reach the code that suspends and resumes, although their mocks answer at once. */
    private static final boolean ALWAYS_SUSPENDS = Boolean.getBoolean("fermata.alwaysSuspend");

    /**
     * Not final, so that the JIT can't see through it. In a program with one task it would compile that into the loop, whose
     * calls use up the depth to which it inlines.
     */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle opaqueRun =
            Handles.method(MethodHandles.lookup(), "run", MethodType.methodType(Object.class));

    /** Null if the step is a method. */
    private @Nullable Step<Object, ?> logic;

    /** Whether what it has suspended on is an item for its consumer. */
    boolean hasEmitted;

    /** For generated subclasses, which give the {@link #FORMAT} that they were compiled against. */
    @Async.Schedule
    protected StateMachine(int format) {
        if (format != FORMAT) {
            throw new IncompatibleClassChangeError(
                    getClass().getName() + " was compiled with another version of Fermata."
                            + " Recompile it, with a processor of the same version as this runtime.");
        }
    }

    /** Refuses the classes of releases that gave no format. */
    protected StateMachine() {
        this(0);
    }

    /** Gives the machine a lambda as its step, and returns it. */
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

    /** The iterator over what a machine emits. */
    public static <T> AsyncIterator<T> generator(Coroutine<@Nullable Void> machine) {
        return new Generator<>((StateMachine<?>) machine);
    }

    /** For a method that returns a future: the machine is made a task at once. */
    public static <T extends @Nullable Object> CompletableFuture<T> future(Coroutine<T> machine) {
        return TaskStage.startForCaller(machine);
    }

    /** Calls the step. */
    @SuppressWarnings("NullAway") // A machine that doesn't override this has its logic until it has ended.
    public @Nullable Object run() throws Throwable {
        return logic.run(this);
    }

    /** Drops the receiver and the arguments, at the end. */
    protected void dropArguments() {
        logic = null;
    }

    /** Drops the saved references, before each suspension saves anew, and at the end. */
    protected void dropVariables() {}

    /** Called when the step has thrown. */
    void threw() {}

    /** Where in the user's source the machine stands. Implemented with {@link #at}. */
    protected @Nullable StackTraceElement position() {
        return null;
    }

    /** The position of the current state, given the line of the declaration followed by that of each await. */
    protected final StackTraceElement at(String method, String file, int... lines) {
        Class<?> owner = Objects.requireNonNullElse(getClass().getEnclosingClass(), getClass());
        return new StackTraceElement(owner.getName(), method, file, lines[state]);
    }

    /** Whether the step is running the user's code, rather than skipping forward to an await. */
    public final boolean isRunning() {
        return state == 0;
    }

    /** Whether the step is skipping forward to the await that it suspended at. */
    public final boolean isResuming() {
        return state != 0;
    }

    /** Whether the step must enter the code that ends with the given await. */
    public final boolean reaches(int await) {
        return state <= await;
    }

    /**
     * Starts an await. A failure that is known at once is thrown from here.
     *
     * <p>A subclass that awaits coroutines repeats this method. The JIT takes a chain of awaits through one copy for
     * recursion, and stops inlining. Where it does inline, a callee that doesn't suspend is never allocated.
     */
    public void start(Awaitable<?> awaitable) throws Throwable {
        if (awaitable instanceof StateMachine<?> callee && calls(callee)) {
            try {
                returned(callee, callee.run());
            } catch (Throwable failure) {
                throw failed(callee, failure);
            }
        } else {
            waitFor(awaitable);
        }
    }

    /** Whether {@link #start} is to run the callee itself. */
    protected final boolean calls(StateMachine<?> callee) {
        if (callee.depth != 0 || (depth & DIRECT_CALL_MASK) == 0 || ALWAYS_SUSPENDS) {
            return false;
        }
        callee.depth = depth + 1;
        return true;
    }

    /** Takes what the callee's first step has returned. */
    protected final void returned(StateMachine<?> callee, @Nullable Object value) {
        if (callee.isRunning()) {
            callee.dropArguments();
            slot = value;
            // It is zero already. Once the JIT knows that, no branch comes before awaited(), and the value needs no
            // box.
            state = 0;
        } else {
            slot = callee;
            state = STARTED;
        }
    }

    /** Takes what the callee's first step has thrown, and gives it back to be thrown on. */
    protected final Throwable failed(StateMachine<?> callee, Throwable failure) {
        callee.dropArguments();
        callee.threw();
        Fibers.traceInRunning(failure);
        return failure;
    }

    /** Starts the await of anything that the machine doesn't run itself. */
    protected final void waitFor(Awaitable<?> awaitable) throws Throwable {
        if (mustSuspendFor(ALWAYS_SUSPENDS ? ForcedSuspension.to(awaitable) : awaitable, depth + 1)) {
            state = STARTED;
        }
    }

    /** Whether the await that has just started must suspend. The step is then to save its variables and return. */
    public final boolean suspendsAt(int await) {
        if (state != STARTED) {
            return false;
        }
        state = (short) await;
        dropVariables();
        return true;
    }

    /** Gives an operand the target type that it had. Were {@link #start} generic, javac would infer at every await. */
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

    /** Starts a generator's wait for its consumer to take the item. */
    public final <V> void emit(V item) {
        slot = Objects.requireNonNull(item, "A generator can't emit null. Emit an Optional instead.");
        hasEmitted = true;
        state = STARTED;
    }

    /** As {@link #emit}, for all the items of an iterator that the generator returns before some cleanup. */
    public final void emitAll(AsyncIterator<?> items) {
        slot = new ReturnedIterator(items, false);
        state = STARTED;
    }

    /** Has the iterator take the place of the generator, whose step returns next. */
    public final void continueWith(AsyncIterator<?> items) {
        slot = new ReturnedIterator(items, true);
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

    /** Closes a resource as try-with-resources does, given what the body threw or null, unless the step is suspending. */
    public final void close(@Nullable AutoCloseable resource, @Nullable Throwable failure) throws Throwable {
        if (resource == null || !isRunning()) {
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

    /** As {@link #close}, for a {@link Timeout}, which never has to wait. */
    public final void closeTimeout(@Nullable Timeout timeout, @Nullable Throwable failure) throws Throwable {
        if (timeout != null && isRunning()) {
            mustSuspendFor(timeout.closeAsync(failure), depth + 1);
        }
    }

    /** Throws the failure that has waited for a {@code finally} block, if there is one. */
    public final void rethrow(@Nullable Throwable failure) throws Throwable {
        if (failure != null) {
            throw failure;
        }
    }

    /** What to await to close a resource, given what the body threw or null. */
    public final Awaitable<Void> closeAsync(@Nullable AsyncCloseable resource, @Nullable Throwable failure) {
        return resource == null ? Asyncio.done() : asCleanup(resource.closeAsync(failure), failure);
    }

    private static Awaitable<Void> asCleanup(Awaitable<Void> closing, @Nullable Throwable failure) {
        return closing instanceof Finished ? closing : ResourceClose.of(closing, failure);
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
    public static <V extends @Nullable Object> Coroutine<V> owned(Coroutine<V> wait) {
        own(wait);
        return wait;
    }

    /** The same, for an adapter whose {@code via} promises no coroutine. */
    public static <V extends @Nullable Object> Awaitable<V> owned(Awaitable<V> wait) {
        own(wait);
        return wait;
    }

    /** The same, for the futures at these positions among the operands of a {@code gather} or the like. */
    public static <V extends @Nullable Object> Coroutine<V> owned(Coroutine<V> combined, int... positions) {
        for (int position : positions) {
            own(((Operation<V>) combined).operand(position));
        }
        return combined;
    }

    /** The same, for the one future that a new task waits for. */
    public static <V extends @Nullable Object> Task<V> owned(Task<V> task, int position) {
        own(Fibers.root(task));
        return task;
    }

    private static void own(@Nullable Object wait) {
        if (wait instanceof FutureWait future) {
            future.own();
        }
    }

    /** What to await for a stage or a blocking call whose value becomes the resource of a {@code try}. */
    public final <V extends @Nullable Object> Awaitable<V> resource(Coroutine<V> source) {
        return ResourceWait.from((Operation<V>) source);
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
    @Async.Execute
    final @Nullable Object resumeAt(int position) throws Throwable {
        depth = position;
        run();
        Object awaited = slot;
        slot = null;
        return awaited;
    }

    /** Makes the await that a generator is suspended at throw. */
    final void failAwait(Throwable failure) {
        receive(failure, true);
    }

    @Override
    @Async.Execute
    protected final @Nullable Object step(Fiber fiber) throws Throwable {
        try {
            return isRunning() && Fibers.isFirst(fiber) ? (Object) opaqueRun.invokeExact(this) : run();
        } catch (Throwable failure) {
            threw();
            throw failure;
        }
    }

    @Override
    protected final void ended() {
        dropArguments();
        dropVariables();
    }

    @Override
    protected final @Nullable StackTraceElement location() {
        return SourcePositions.of(this, state);
    }
}
