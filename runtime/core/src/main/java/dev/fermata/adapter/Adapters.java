package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.ContextCarrier;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.internal.bridge.BodyCall;
import dev.fermata.internal.bridge.Suspend;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.driver.HostExecutor;
import dev.fermata.internal.driver.HostedLoopDriver;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Environment;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.flow.GeneratorPublisher;
import dev.fermata.internal.flow.GeneratorSubscription;
import dev.fermata.internal.flow.PublisherIterator;
import dev.fermata.internal.loop.LoopPicker;
import dev.fermata.internal.loop.TaskShutdown;
import dev.fermata.internal.machine.StreamCall;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.internal.primitive.FutureWait;
import dev.fermata.internal.primitive.NotRewritten;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What adapters need besides {@link Await} and {@link Launch}. */
public final class Adapters {
    /** How many items {@code iterate} requests ahead, unless it is told otherwise. */
    public static final int DEFAULT_PREFETCH = 32;

    private Adapters() {}

    /**
     * Returns a coroutine that awaits a future. It is as {@link dev.fermata.Asyncio#suspend}, with these differences:
     *
     * <ul>
     *   <li>The work is under way, so {@code start} is called even if the task has been cancelled, and the cancel follows.
     *   <li>{@code onCancel} runs inside the cancel, in the awaiting task's context. The await then waits for the cleanup of
     *       each {@link Launch} that this has cancelled.
     * </ul>
     */
    public static <T extends @Nullable Object> Coroutine<T> listen(Object future, Consumer<Continuation<T>> start) {
        return Suspend.future("a future", requireNonNull(future, "Can't await null"), start);
    }

    /**
     * As {@link #listen(Object, Consumer)}, for a future that can be cancelled. Others may hold that, so {@code cancel} runs,
     * after any {@code onCancel}, only if the await owns the future: if that comes straight from an {@code @Async} method, or
     * the wait is marked with {@link #owned}.
     */
    public static <T extends @Nullable Object> Coroutine<T> listen(
            Object future, Runnable cancel, Consumer<Continuation<T>> start) {
        return Suspend.cancellable(requireNonNull(future, "Can't await null"), requireNonNull(cancel, "cancel"), start);
    }

    /**
     * Marks a wait that has yet to begin as the owner of its future, and returns it.
     *
     * @throws IllegalArgumentException if it is no wait for a future, as those of {@code listen} are
     */
    public static <T extends @Nullable Object> Coroutine<T> owned(Coroutine<T> wait) {
        if (!(wait instanceof FutureWait future)) {
            throw new IllegalArgumentException("Only the wait for a future can own one. Pass what listen() returned.");
        }
        future.own();
        return wait;
    }

    /**
     * Returns a coroutine for a cold value that is the adapter's own. In place of a subscription, it runs the body in the
     * awaiting task, and then restores that task's context.
     *
     * @param onDiscard releases a value that a {@code gather} or the like doesn't pass on. It has the caller's context.
     */
    public static <T extends @Nullable Object> Coroutine<T> call(
            Callable<? extends Coroutine<T>> body, Consumer<? super T> onDiscard) {
        return BodyCall.of(requireNonNull(body, "body"), requireNonNull(onDiscard, "onDiscard"));
    }

    /**
     * As {@link #call}, for a cold stream that is the adapter's own. {@code awaitEach} runs the body in its own task. Code that
     * calls {@code next()} itself may go on after a timeout, so it gets the items of the subscription instead.
     */
    public static <T> AsyncIterator<T> callEach(Callable<AsyncIterator<T>> body, AsyncIterator<T> subscription) {
        return new StreamCall<>(requireNonNull(body, "body"), requireNonNull(subscription, "subscription"));
    }

    /**
     * Whether the running task has been cancelled from outside, and must not get another value. An adapter must then
     * skip any short cut for values that are ready.
     */
    public static boolean isCancelDue() {
        return TaskTree.isAnyCancelled() && Fibers.isCancelDue(Fibers.current());
    }

    /**
     * Whether the caller runs in a simulation. An adapter must then skip such a short cut too, so that
     * the simulation can make them come late.
     */
    public static boolean isSimulated() {
        return Environment.current().isSimulated();
    }

    /**
     * As {@link dev.fermata.Asyncio#publish}, with a way to release an item that is emitted after the subscription has been
     * cancelled. The iterator is asked for inside the subscription's task, so that code may set a {@link dev.fermata.TaskLocal}.
     */
    public static <T> Flow.Publisher<T> publish(Callable<AsyncIterator<T>> items, Consumer<? super T> onDiscard) {
        return new GeneratorPublisher<>(requireNonNull(items, "items"), requireNonNull(onDiscard, "onDiscard"));
    }

    /** As {@link #publish(Callable, Consumer)}, for one subscriber whose origin is known. */
    public static <T> void publish(
            Origin origin,
            Callable<AsyncIterator<T>> items,
            Flow.Subscriber<? super T> subscriber,
            Consumer<? super T> onDiscard) {
        GeneratorSubscription.start(
                origin.place(),
                origin.cleanupWatcher,
                requireNonNull(items, "items"),
                requireNonNull(subscriber, "subscriber"),
                requireNonNull(onDiscard, "onDiscard"));
    }

    /**
     * As {@link dev.fermata.Asyncio#iterate(Flow.Publisher, int)}, with a way to release the items that it has been sent and
     * doesn't hand over. It subscribes inside the task that first asks for an item.
     */
    public static <T> AsyncIterator<T> iterate(
            Flow.Publisher<T> publisher, int prefetch, Consumer<? super T> onDiscard) {
        requireNonNull(publisher, "publisher");
        AsyncIterator<T> subscription =
                subscribeEach((reader, parent) -> publisher.subscribe(reader), prefetch, onDiscard);
        return publisher instanceof GeneratorPublisher<T> own ? callEach(own.items(), subscription) : subscription;
    }

    /** As {@link #iterate}, where {@code start} subscribes the reader, and sends the {@link Parent} along. */
    public static <T> AsyncIterator<T> subscribeEach(
            BiConsumer<Flow.Subscriber<T>, Parent> start, int prefetch, Consumer<? super T> onDiscard) {
        if (prefetch < 1) {
            throw new IllegalArgumentException("The prefetch must be 1 or more, not " + prefetch);
        }
        requireNonNull(start, "start");
        return new PublisherIterator<>(
                (reader, family) -> start.accept(reader, new FamilyParent(family)),
                prefetch,
                requireNonNull(onDiscard, "onDiscard"));
    }

    /**
     * Makes a loop that runs as jobs of the host, one step at a time, until either is shut down.
     *
     * @throws java.util.concurrent.RejectedExecutionException if the host has been
     */
    public static Loop loopOn(HostScheduler host) {
        LongSupplier time = host.clock();
        Loop loop = ApiAccess.get().newLoop(time == null ? Clock.system() : Clock.of(time));
        HostedLoopDriver.start(ApiAccess.get().schedulerOf(loop), new HostExecutor() {
            @Override
            public void execute(Runnable job) {
                host.execute(job);
            }

            @Override
            public Runnable schedule(Runnable job, long delayNanos) {
                return host.schedule(job, delayNanos);
            }

            @Override
            public boolean isShutdown() {
                return host.isShutdown();
            }
        });
        return loop;
    }

    /**
     * For an application that is shutting down: cancels each task, once, on all the loops that Fermata has picked for
     * frameworks, and the tasks that those leave behind. The future completes when they have cleaned up, or else when the
     * {@linkplain Loop#setShutdownGrace grace} has run out, which is reported. The loops go on.
     */
    public static CompletableFuture<@Nullable Void> cancelTasks() {
        return TaskShutdown.ofFrameworks();
    }

    /** As {@link #cancelTasks()}, for each task, on any loop, whose value of that carrier isn't null and passes the test. */
    public static <S> CompletableFuture<@Nullable Void> cancelTasks(
            Class<? extends ContextCarrier<? extends @Nullable S>> carrier, Predicate<S> test) {
        return TaskShutdown.carrying(requireNonNull(carrier, "carrier"), requireNonNull(test, "test"));
    }

    /**
     * Finds the services that Fermata and the calling thread's context class loader provide. That reads jars, so call it as the
     * application starts, to keep it off the event loop of the first request.
     */
    public static void prepare() {
        LoopPicker.searchApplication();
    }

    /**
     * Gives the running task the context that the code sets up, such as by opening scopes. The code is passed a job to run
     * while that is in place, and must then undo it. What the task had before counts as the start.
     */
    public static void enterContext(Consumer<Runnable> setUp) {
        Fiber task = Fibers.current();
        setUp.accept(() -> Locals.keepCurrent(task));
        Locals.reinstall(task);
    }

    /**
     * For the failure that a {@link Launch} has just ended with, and that has gone to its future. It is reported unless
     * somebody has looked at it by the time that the future is unreachable or the loop ends.
     *
     * @param isSeen must not hold the future
     */
    public static void reportUnlessSeen(Object future, Throwable failure, BooleanSupplier isSeen) {
        Scheduler scheduler = Scheduler.running();
        if (scheduler != null && !(failure instanceof CancellationException) && !isSeen.getAsBoolean()) {
            scheduler.loose().watch(future, gone -> {
                if (!isSeen.getAsBoolean()) {
                    scheduler.hooks().report("A task failed, and nobody has looked at its future", failure, null);
                }
            });
        }
    }

    /** Whether a loop runs on this thread, so that a blocking wait here would hold it up and might never end. */
    public static boolean isLoopThread() {
        return Scheduler.running() != null;
    }

    /** What the body of an {@code @AwaitAdapter} or {@code @AsyncBuilder} method throws. It says how to set up the processor. */
    public static IllegalStateException notRewritten() {
        return NotRewritten.call("await");
    }
}
