package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.ReturnAdapter;
import dev.fermata.internal.bridge.StageWait;
import dev.fermata.internal.bridge.Suspend;
import dev.fermata.internal.bridge.ThreadCall;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.flow.EmptyPublisher;
import dev.fermata.internal.loop.ThreadPool;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.NotRewritten;
import dev.fermata.internal.primitive.Sleep;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.primitive.Ticks;
import dev.fermata.internal.scope.AsCompleted;
import dev.fermata.internal.scope.Gather;
import dev.fermata.internal.scope.Race;
import dev.fermata.internal.scope.ReadAhead;
import dev.fermata.internal.scope.Retry;
import dev.fermata.internal.scope.Shield;
import dev.fermata.internal.scope.TaskWait;
import dev.fermata.internal.scope.WaitFor;
import dev.fermata.internal.scope.WithDiscard;
import dev.fermata.internal.scope.Zip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The vocabulary of async code, meant for {@code import static dev.fermata.Asyncio.*}. Async code is the body of an
 * {@link dev.fermata.annotations.Async @Async} method or of an {@link #async(Callable) async} lambda.
 *
 * <p>Some overloads end in {@code Void... none}. Pass nothing for it: it only makes Java try the forms that take an {@code
 * Awaitable} first, so that a call which fits both is not ambiguous.
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class Asyncio {
    private Asyncio() {}

    /**
     * Waits for an awaitable while other tasks run, then returns its value or throws its failure as itself. Only for
     * async code, where the processor replaces the call.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    public static <T extends @Nullable Object> T await(Awaitable<T> awaitable) {
        throw NotRewritten.call("await");
    }

    /** {@link #await(Awaitable)} and {@link #mayThrow} in one. */
    public static <T extends @Nullable Object, X extends Throwable> T await(Awaitable<T> awaitable, Class<X> mayThrow)
            throws X {
        throw NotRewritten.call("await");
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(awaitable, timeout))}. */
    public static <T extends @Nullable Object> T await(Awaitable<T> awaitable, Duration timeout) {
        throw NotRewritten.call("await");
    }

    /** As {@link #await(Awaitable)}, for any of the JDK's futures. See {@link #from}. */
    public static <T extends @Nullable Object> T await(CompletionStage<T> stage) {
        throw NotRewritten.call("await");
    }

    /** {@link #await(CompletionStage)} and {@link #mayThrow} in one. */
    public static <T extends @Nullable Object, X extends Throwable> T await(CompletionStage<T> stage, Class<X> mayThrow)
            throws X {
        throw NotRewritten.call("await");
    }

    /** As {@link #await(Awaitable, Duration)}, for any of the JDK's futures. */
    public static <T extends @Nullable Object> T await(CompletionStage<T> stage, Duration timeout) {
        throw NotRewritten.call("await");
    }

    /**
     * Hands the next item of a generator to its consumer, and waits until that asks for another. If the consumer leaves
     * instead, this throws {@link CancelledError}. The processor checks the item's type.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    public static void emit(Object item) {
        throw NotRewritten.call("emit");
    }

    /** Ends a generator: {@code return end()}. Elsewhere, an iterator with no items. */
    public static <T> AsyncIterator<T> end() {
        return () -> result(Optional.empty());
    }

    /**
     * Awaits each item, as in {@code for (String line : awaitEach(lines()))}. If the loop is left early, the iterator is
     * {@linkplain AsyncIterator#stop stopped} before the code goes on.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    public static <T> Iterable<T> awaitEach(AsyncIterator<T> items) {
        throw NotRewritten.call("awaitEach");
    }

    /** Does nothing. It lets javac accept a {@code catch} of a checked exception that an await nearby may throw. */
    public static <X extends Throwable> void mayThrow(Class<X> type) throws X {}

    /** Ends an async method with a value: {@code return result(x)}. Elsewhere, a coroutine that is already finished. */
    public static <T extends @Nullable Object> Coroutine<T> result(T value) {
        return Finished.withValue(value);
    }

    /** Ends an async method without a value: {@code return done()}. Elsewhere, a coroutine that is already finished. */
    public static Coroutine<Void> done() {
        return Finished.withValue(null);
    }

    /** A coroutine that throws the failure as itself each time that it is awaited. */
    public static <T extends @Nullable Object> Coroutine<T> failed(Throwable failure) {
        return Finished.withFailure(requireNonNull(failure, "failure"));
    }

    /**
     * Makes a coroutine of a lambda, which may await and returns its value with a plain {@code return}.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    public static <T extends @Nullable Object> Coroutine<T> async(Callable<T> lambda) {
        throw NotRewritten.call("async");
    }

    /** As {@link #async(Callable)}, for a lambda with no value. */
    public static Coroutine<Void> async(Block lambda) {
        throw NotRewritten.call("async");
    }

    /**
     * As {@link #async(Callable)}, but starts the lambda and returns its future, as an {@code @Async} method that returns a
     * {@code CompletableFuture} does.
     */
    @AsyncBuilder
    public static <T extends @Nullable Object> CompletableFuture<T> asyncStage(Callable<T> lambda) {
        throw NotRewritten.call("asyncStage");
    }

    /** As {@link #asyncStage(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    public static CompletableFuture<Void> asyncStage(Block lambda) {
        throw NotRewritten.call("asyncStage");
    }

    /** Runs main on the loop that {@link #getEventLoop} returns. See {@link Loop#run}. */
    public static <T extends @Nullable Object> T run(Awaitable<T> main) {
        return getEventLoop().run(main);
    }

    /** The running loop or, outside a run, the one that this thread's next {@link #run} will use. */
    public static Loop getEventLoop() {
        return Loop.current();
    }

    /**
     * The task whose code is running.
     *
     * @throws IllegalStateException outside a task
     */
    public static Task<?> currentTask() {
        return Tasks.current("currentTask");
    }

    /**
     * Queues a coroutine to run concurrently. It starts after the caller next suspends.
     *
     * @throws IllegalStateException if no loop is running on this thread
     */
    public static <T extends @Nullable Object> Task<T> createTask(Coroutine<T> coroutine) {
        return Tasks.start(Tasks.running("createTask"), coroutine);
    }

    /**
     * Makes the call now and a task of its coroutine, as in {@code createTask(this::uplink)}. The caller needs no
     * {@code throws} clause: what the call throws is the task's failure.
     */
    public static <T extends @Nullable Object> Task<T> createTask(Callable<? extends Coroutine<T>> call) {
        Tasks.running("createTask");
        return createTask(Finished.orCoroutineOf(call));
    }

    /** As {@link #createTask(Coroutine)}, for a stage. */
    public static <T extends @Nullable Object> Task<T> createTask(CompletionStage<T> stage) {
        return createTask(from(stage));
    }

    /**
     * Waits for at least this long, rounded to the nearest nanosecond. Zero or less lets the other ready tasks run
     * once, and infinity waits until it is cancelled.
     *
     * @throws IllegalArgumentException for NaN
     */
    public static Coroutine<Void> sleep(double seconds) {
        return new Sleep(Nanos.ofSeconds(seconds));
    }

    /** As {@link #sleep(double)}. */
    public static Coroutine<Void> sleep(Duration duration) {
        return new Sleep(Nanos.of(duration));
    }

    /** As {@link #sleep(double)}, in milliseconds. */
    public static Coroutine<Void> sleepMs(long ms) {
        return new Sleep(Nanos.ofMillis(ms));
    }

    /** Waits until the {@linkplain Loop#time loop's time} is at least this. If it is already, the other ready tasks run once. */
    public static Coroutine<Void> sleepUntil(Duration loopTime) {
        return Ticks.sleepUntil(Nanos.of(loopTime));
    }

    /**
     * Ticks that don't drift: number n, from 1, comes n periods after the first is asked for. Those that the consumer is too
     * late for are skipped, which leaves a gap in the numbers. It never ends, and a cancel leaves it usable.
     *
     * @throws IllegalArgumentException if the period is zero or less
     */
    public static AsyncIterator<Long> every(Duration period) {
        return Ticks.every(Nanos.of(period));
    }

    /**
     * Awaits with a deadline, counted from when this is awaited. At the deadline the awaitable is cancelled, and once
     * it has cleaned up the caller gets {@link TimeoutError}. If it swallows the cancel or throws something else, the
     * caller gets that outcome instead. A coroutine runs in the caller's own task.
     *
     * @throws IllegalArgumentException for NaN
     */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Awaitable<T> awaitable, double seconds) {
        return WaitFor.of(awaitable, Nanos.ofSeconds(seconds));
    }

    /** As {@link #waitFor(Awaitable, double)}. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Awaitable<T> awaitable, Duration timeout) {
        return WaitFor.of(awaitable, Nanos.of(timeout));
    }

    /** As {@link #waitFor(Awaitable, Duration)}, for a stage. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(
            CompletionStage<T> stage, Duration timeout, Void... none) {
        return waitFor(from(stage), timeout);
    }

    /** As {@link #waitFor(Awaitable, double)}, for a stage. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(
            CompletionStage<T> stage, double seconds, Void... none) {
        return waitFor(from(stage), seconds);
    }

    /** As {@link #waitFor(Awaitable, double)}, in milliseconds. */
    public static <T extends @Nullable Object> Coroutine<T> waitForMs(Awaitable<T> awaitable, long ms) {
        return WaitFor.of(awaitable, Nanos.ofMillis(ms));
    }

    /**
     * Runs all concurrently and returns their values in argument order. The first failure cancels the others and is
     * thrown once they have cleaned up, with any further failures suppressed on it. Cancelling the waiter cancels all
     * of them and waits for their cleanup too.
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(Awaitable<? extends T>... all) {
        return Gather.values(Arrays.asList(all));
    }

    /** As {@link #gather(Awaitable...)}. */
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Iterable<? extends Awaitable<? extends T>> all) {
        return Gather.values(all);
    }

    /** As {@link #gather(Awaitable...)}, for stages. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            CompletionStage<? extends T> first, CompletionStage<? extends T>... rest) {
        return gather(fromEach(first, rest));
    }

    /** As {@link #gather(Iterable)}, for stages. */
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Iterable<? extends CompletionStage<? extends T>> all, Void... none) {
        return gather(fromEach(all));
    }

    /**
     * Runs all concurrently and returns their outcomes in argument order, like asyncio's {@code return_exceptions=True}.
     * A child's failure or cancellation is listed, and cancels nobody.
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Awaitable<? extends T>... all) {
        return Gather.outcomes(Arrays.asList(all));
    }

    /** As {@link #gatherSettled(Awaitable...)}. */
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Iterable<? extends Awaitable<? extends T>> all) {
        return Gather.outcomes(all);
    }

    /** As {@link #gatherSettled(Awaitable...)}, for stages. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            CompletionStage<? extends T> first, CompletionStage<? extends T>... rest) {
        return gatherSettled(fromEach(first, rest));
    }

    /** As {@link #gatherSettled(Iterable)}, for stages. */
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Iterable<? extends CompletionStage<? extends T>> all, Void... none) {
        return gatherSettled(fromEach(all));
    }

    /** As {@link #gather(Awaitable...)}, for two values of different types, which the function joins. */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Coroutine<R> zip(
            Awaitable<A> a, Awaitable<B> b, BiFunction<? super A, ? super B, ? extends R> join) {
        return Zip.of(join, a, b);
    }

    /** As {@link #zip(Awaitable, Awaitable, BiFunction)}, for three values. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    Awaitable<A> a,
                    Awaitable<B> b,
                    Awaitable<C> c,
                    Zipper3<? super A, ? super B, ? super C, ? extends R> join) {
        return Zip.of(join, a, b, c);
    }

    /** As {@link #zip(Awaitable, Awaitable, BiFunction)}, for four values. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    Awaitable<A> a,
                    Awaitable<B> b,
                    Awaitable<C> c,
                    Awaitable<D> d,
                    Zipper4<? super A, ? super B, ? super C, ? super D, ? extends R> join) {
        return Zip.of(join, a, b, c, d);
    }

    /** As {@link #zip(Awaitable, Awaitable, BiFunction)}, for two stages. */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Coroutine<R> zip(
            CompletionStage<A> a,
            CompletionStage<B> b,
            BiFunction<? super A, ? super B, ? extends R> join,
            Void... none) {
        return zip(from(a), from(b), join);
    }

    /** As {@link #zip(Awaitable, Awaitable, BiFunction)}, for three stages. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    CompletionStage<A> a,
                    CompletionStage<B> b,
                    CompletionStage<C> c,
                    Zipper3<? super A, ? super B, ? super C, ? extends R> join) {
        return zip(from(a), from(b), from(c), join);
    }

    /** As {@link #zip(Awaitable, Awaitable, BiFunction)}, for four stages. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    CompletionStage<A> a,
                    CompletionStage<B> b,
                    CompletionStage<C> c,
                    CompletionStage<D> d,
                    Zipper4<? super A, ? super B, ? super C, ? super D, ? extends R> join) {
        return zip(from(a), from(b), from(c), from(d), join);
    }

    /**
     * What {@link #waitAny} and {@link #waitAll} return. Each list is in the order that the tasks were given.
     *
     * @param done the tasks that have ended, in any way. A failure that you don't look at is reported in the end.
     * @param pending the others, which go on
     * @param <T> the type of their values
     */
    public record Split<T extends @Nullable Object>(List<Task<T>> done, List<Task<T>> pending) {}

    /** Waits until one of the tasks has ended, if there are any. It never cancels a task or throws its failure. */
    public static <T extends @Nullable Object> Coroutine<Split<T>> waitAny(Collection<Task<T>> tasks) {
        return TaskWait.of(tasks, false, Nanos.FOREVER);
    }

    /** As {@link #waitAny(Collection)}, but returns at the timeout too. */
    public static <T extends @Nullable Object> Coroutine<Split<T>> waitAny(
            Collection<Task<T>> tasks, Duration timeout) {
        return TaskWait.of(tasks, false, Nanos.of(timeout));
    }

    /** Waits until all the tasks have ended. It never cancels a task or throws its failure. */
    public static <T extends @Nullable Object> Coroutine<Split<T>> waitAll(Collection<Task<T>> tasks) {
        return TaskWait.of(tasks, true, Nanos.FOREVER);
    }

    /** As {@link #waitAll(Collection)}, but returns at the timeout too. */
    public static <T extends @Nullable Object> Coroutine<Split<T>> waitAll(
            Collection<Task<T>> tasks, Duration timeout) {
        return TaskWait.of(tasks, true, Nanos.of(timeout));
    }

    /** Awaits without passing a cancel on: the waiter gets it at once, and the awaitable goes on as a task of its own. */
    public static <T extends @Nullable Object> Coroutine<T> shield(Awaitable<T> awaitable) {
        return Shield.of(awaitable);
    }

    /** As {@link #shield(Awaitable)}, for a stage. */
    public static <T extends @Nullable Object> Coroutine<T> shield(CompletionStage<T> stage, Void... none) {
        return shield(from(stage));
    }

    /**
     * Runs all concurrently and returns the first outcome, value or failure, once the others have been cancelled and have
     * cleaned up. Their failures go to the exception handler.
     *
     * @throws IllegalArgumentException if there are none
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<T> race(Awaitable<? extends T>... all) {
        return race(Arrays.asList(all));
    }

    /** As {@link #race(Awaitable...)}. */
    public static <T extends @Nullable Object> Coroutine<T> race(Iterable<? extends Awaitable<? extends T>> all) {
        return Race.of(all);
    }

    /** As {@link #race(Awaitable...)}, for stages. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<T> race(
            CompletionStage<? extends T> first, CompletionStage<? extends T>... rest) {
        return race(fromEach(first, rest));
    }

    /** As {@link #race(Iterable)}, for stages. */
    public static <T extends @Nullable Object> Coroutine<T> race(
            Iterable<? extends CompletionStage<? extends T>> all, Void... none) {
        return race(fromEach(all));
    }

    /**
     * Runs all concurrently, from the first request for an item, and returns their values as they finish. A failure is thrown
     * in its turn, and so is a {@link NullPointerException} for a null value. Left early, it cancels and awaits the rest,
     * whose failures go to the exception handler.
     */
    public static <T> AsyncIterator<T> asCompleted(Iterable<? extends Awaitable<? extends T>> all) {
        return new AsCompleted<>(all, false);
    }

    /**
     * As {@link #asCompleted}, but its items are the tasks themselves. So it suits tasks with no value, shows which one has
     * ended, and leaves a failure to your {@link Task#resultNow}.
     */
    public static <T extends @Nullable Object> AsyncIterator<Task<T>> asCompletedTasks(Collection<Task<T>> tasks) {
        return new AsCompleted<>(tasks, true);
    }

    /**
     * A coroutine that awaits the stage, to mix with other types. It resumes on the loop's thread and throws
     * the failure's cause, not a {@code CompletionException}. A cancel ends the wait, and leaves the stage to
     * whoever else holds it. In async code, a stage that comes straight from an {@code @Async} method, a builder or
     * {@code HttpClient.sendAsync} is {@link #owned}.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(CompletionStage<T> stage) {
        return new StageWait<>(stage);
    }

    /**
     * As {@link #from(CompletionStage)}, for a stage that is yours alone: a cancel cancels it too, unless other stages or
     * awaits depend on it.
     */
    public static <T extends @Nullable Object> Coroutine<T> owned(CompletionStage<T> stage) {
        StageWait<T> wait = new StageWait<>(stage);
        wait.own();
        return wait;
    }

    /**
     * As {@link #from(CompletionStage)}, for a stage whose value has to be released, such as a pool's connection. A cancel
     * leaves the stage running. If its value then comes, or a {@code gather} or {@code race} doesn't pass it on, that goes
     * to {@code onDiscard} on the loop's thread.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(
            CompletionStage<T> stage, Consumer<? super T> onDiscard) {
        return new StageWait<>(stage).discardedBy(onDiscard);
    }

    /**
     * Marks a coroutine whose value has to be released. If a {@code gather}, {@code race}, {@code waitFor}, {@code shield}
     * or {@code asCompleted} doesn't pass the value on, it goes to {@code onDiscard} on the loop's thread.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(
            Coroutine<T> coroutine, Consumer<? super T> onDiscard) {
        return WithDiscard.of(coroutine, onDiscard);
    }

    /**
     * Makes a coroutine of a callback API. When it is awaited, {@code start} is called on the loop's thread with the {@link
     * Continuation} that ends the await. What {@code start} throws, the await throws. A cancel doesn't wait for the callback.
     */
    public static <T extends @Nullable Object> Coroutine<T> suspend(Consumer<Continuation<T>> start) {
        return Suspend.of("a callback", start);
    }

    /** As {@link #iterate(Flow.Publisher, int)}, with a prefetch of 32. */
    public static <T> AsyncIterator<T> iterate(Flow.Publisher<T> publisher) {
        return iterate(publisher, Adapters.DEFAULT_PREFETCH);
    }

    /**
     * The items of a publisher, for {@link #awaitEach}. It subscribes when the first is asked for, and cancels if it is left
     * early. A failure is thrown after the items that came before it.
     *
     * @param prefetch the most items that are requested and not yet taken
     * @throws IllegalArgumentException if that is less than one
     */
    public static <T> AsyncIterator<T> iterate(Flow.Publisher<T> publisher, int prefetch) {
        return Adapters.iterate(publisher, prefetch, dropped -> {});
    }

    /**
     * A publisher that makes the call for each subscription, and takes an item from the iterator for each that is requested.
     * What either throws goes to {@code onError}. A cancel of the subscription stops the iterator. An {@code @Async} method
     * that returns a {@code Flow.Publisher} is made one in this way.
     */
    @ReturnAdapter(via = "iterate")
    public static <T> Flow.Publisher<T> publish(Callable<AsyncIterator<T>> items) {
        return Adapters.publish(items, dropped -> {});
    }

    /** Ends a method that returns a {@code Flow.Publisher}: {@code return endFlow()}. Elsewhere, a publisher with no items. */
    public static <T> Flow.Publisher<T> endFlow() {
        return EmptyPublisher.publisher();
    }

    /**
     * Makes a blocking call on another thread. It sees the caller's {@link TaskLocal}s. Cancelling this interrupts the
     * call and waits for it to return. If it returns a value after a timeout, so does this. The threads
     * are daemons that all loops share, and 64 calls run at a time.
     */
    public static <T extends @Nullable Object> Coroutine<T> toThread(Callable<T> blockingCall) {
        return ThreadCall.awaited(ThreadPool.CALLS, blockingCall);
    }

    /** As {@link #toThread(Callable)}, for a call with no value. */
    public static Coroutine<Void> toThread(Block blockingCall) {
        return toThread(withoutValue(blockingCall));
    }

    /** As {@link #toThread(Callable)}, on a thread of the executor. */
    public static <T extends @Nullable Object> Coroutine<T> toThread(Executor executor, Callable<T> blockingCall) {
        return ThreadCall.awaited(executor, blockingCall);
    }

    /** As {@link #toThread(Block)}, on a thread of the executor. */
    public static Coroutine<Void> toThread(Executor executor, Block blockingCall) {
        return toThread(executor, withoutValue(blockingCall));
    }

    /**
     * Runs the call for each item, concurrently, and returns the values in the order of the items. It starts at the first
     * request for one. A failure is thrown in its turn, and so is a {@link NullPointerException} for a null value. That, or
     * leaving early, cancels the rest and waits for them. A {@code next()} that is cancelled or times out loses nothing.
     *
     * @param items read only as there is room, so they may be endless
     * @param limit the most calls that are running or waiting to be taken
     * @throws IllegalArgumentException if that is less than one
     */
    public static <T extends @Nullable Object, R> AsyncIterator<R> mapConcurrent(
            Iterable<T> items, int limit, AsyncFunction<? super T, R> call) {
        return ReadAhead.of(items.iterator(), limit, requireNonNull(call, "call"));
    }

    /**
     * As {@link #mapConcurrent(Iterable, int, AsyncFunction)}. A task of its own reads the items, so a value never waits for
     * a later item. They are stopped if this fails or is left early.
     */
    public static <T, R> AsyncIterator<R> mapConcurrent(
            AsyncIterator<T> items, int limit, AsyncFunction<? super T, R> call) {
        return ReadAhead.of(items, limit, requireNonNull(call, "call"), 0);
    }

    /**
     * The items in lists, none of them empty. It returns a list when that is full, when its first item has waited for the
     * longest time, or when the items end or fail; the failure comes after it. Neither that waiting nor a cancelled {@code
     * next()} cancels a read of the items. Left early, it stops them, and discards those that it holds.
     *
     * @param longestWait with zero or less, a list has only the items that are ready at once
     * @throws IllegalArgumentException if the size is less than one
     */
    public static <T> AsyncIterator<List<T>> batches(AsyncIterator<T> items, int size, Duration longestWait) {
        return ReadAhead.of(items, size, null, Nanos.of(longestWait));
    }

    /**
     * Makes the call and awaits it, and after an {@link Exception} pauses and tries again, as the policy says. It throws the
     * last failure, with the earlier ones suppressed on it. It never retries a cancel, a {@code CancellationException} or an
     * {@link Error}. To limit each
     * attempt put a {@code waitFor} inside the call, and to limit them all put one around this.
     */
    public static <T extends @Nullable Object> Coroutine<T> retry(
            Backoff policy, Callable<? extends Awaitable<T>> call) {
        return Retry.of(
                policy.attempts,
                policy.first,
                policy.longest,
                policy.jitter,
                policy.retries,
                requireNonNull(call, "call"));
    }

    @SuppressWarnings("NullAway") // Null is the only Void.
    private static Callable<Void> withoutValue(Block blockingCall) {
        requireNonNull(blockingCall, "blockingCall");
        return () -> {
            blockingCall.run();
            return null;
        };
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            Iterable<? extends CompletionStage<? extends T>> all) {
        List<Coroutine<? extends T>> waits = new ArrayList<>();
        for (CompletionStage<? extends T> stage : all) {
            waits.add(from(stage));
        }
        return waits;
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            CompletionStage<? extends T> first, CompletionStage<? extends T>[] rest) {
        List<CompletionStage<? extends T>> all = new ArrayList<>(Arrays.asList(rest));
        all.add(0, first);
        return fromEach(all);
    }
}
