package dev.fermata.test;

import static dev.fermata.Asyncio.*;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The rules that hold across a framework's type, as JUnit tests. To check an adapter, extend this and say how to make and use
 * its type. Each test runs on a hosted loop, with operators and other threads between the layers, and none depends on timing.
 *
 * @param <X> the adapted type, with a string as its value, such as {@code Mono<String>}
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: A stack trace shows the awaiting callers"
 * @see "Semantics: A dump shows what each task waits for"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 * @see "Semantics: A direct await is a call"
 * @see "Semantics: Behind operators, a body is a child"
 * @see "Semantics: A child's cleanup comes first"
 * @see "Semantics: A subscription's cancel is prompt"
 * @see "Semantics: A host that ends doesn't skip cleanup"
 */
@org.junit.jupiter.api.Timeout(value = 60, threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings({"FutureReturnValueIgnored", "swallowed-cancellation"})
public abstract class AdapterConformance<X> {
    /** What a type can do. A test that needs more is skipped. */
    public enum Trait {
        /** Each subscription runs the body, so an await can call that instead. */
        COLD,

        /** A cancel of a subscription, or of an await, reaches the body. */
        CANCELLABLE,

        /** A context follows a subscription through operators and threads. */
        CONTEXT,

        /** A value that comes too late for its subscriber goes to a hook. */
        DISCARDS
    }

    private static final TaskLocal<String> REQUEST = new TaskLocal<>();

    private final ScheduledExecutorService eventLoop = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService otherThread = Executors.newSingleThreadExecutor();
    private final Loop loop = Loop.on(eventLoop);
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<ExceptionContext> reports = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Consumer<String>> reply = new CompletableFuture<>();
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();

    /** For a subclass. */
    protected AdapterConformance() {}

    /** What the type can do. */
    protected abstract Set<Trait> traits();

    /** Returns what an {@code @Async} method with this body would. */
    protected abstract X adapt(Callable<Coroutine<String>> body);

    /** Returns a coroutine that awaits the value. */
    protected abstract Coroutine<String> awaiting(X value);

    /** Returns a value of the framework's own, which calls {@code start} as it is subscribed to, with what completes it. */
    protected abstract X foreign(Consumer<Consumer<String>> start);

    /**
     * Returns a value that, like a proxy, gets the inner one and subscribes to it in a job of the executor, and passes on its
     * outcome and a cancel.
     */
    protected abstract X behindOperators(Supplier<X> inner, Executor hop);

    /**
     * Subscribes as the framework does, and returns what cancels that.
     *
     * @param onDiscard the hook for a value that comes too late, if the type {@linkplain Trait#DISCARDS has one}
     */
    protected abstract Runnable subscribe(X value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard);

    @BeforeEach
    final void start() {
        loop.setExceptionHandler((source, report) -> reports.add(report));
        loop.submit(sleep(0)).join();
    }

    @AfterEach
    final void stop() {
        loop.shutdown().exceptionally(hostHasEnded -> null).join();
        eventLoop.shutdownNow();
        otherThread.shutdownNow();
        assertEquals(List.of(), reports, "Failures were reported");
    }

    @Test
    final void aDirectAwaitRunsTheBodyInItsOwnTask() {
        needs(Trait.COLD);
        inTask(async(() -> {
            String callee = await(awaiting(adapt(() -> result(currentTask().name()))));
            assertEquals(currentTask().name(), callee);
        }));
    }

    @Test
    final void aTimeoutWaitsForTheCleanup() {
        needs(Trait.CANCELLABLE);
        inTask(async(() -> {
            Coroutine<String> work = awaiting(adapt(this::tidy));
            await(logOutcome(waitForMs(work, 1)));
        }));
        assertLog("cleaned up", "TimeoutError");
    }

    @Test
    final void aGatherWaitsForTheCleanup() {
        needs(Trait.CANCELLABLE);
        inTask(async(() -> await(logOutcome(gather(awaiting(adapt(this::tidy)), failOnceStarted())))));
        assertLog("cleaned up", "ArithmeticException");
    }

    @Test
    final void aTimeoutThrowsTheFailureOfTheCleanup() {
        needs(Trait.COLD);
        inTask(logOutcome(waitForMs(awaiting(adapt(this::messy)), 1)));
        assertLog("ArithmeticException");
    }

    @Test
    final void depthDoesNotDependOnTheStack() {
        inTask(async(() -> await(logOutcome(awaiting(nested(20_000))))));
        assertLog("bottom");
    }

    @Test
    final void whatTheCalleeSetsDoesNotFlowBack() {
        inTask(async(() -> {
            REQUEST.set("caller");
            log.add(await(awaiting(adapt(() -> swapRequest("callee")))));
            log.add(REQUEST.get());
        }));
        assertLog("caller, then callee", "caller");
    }

    @Test
    final void aBodyBehindOperatorsAndAThreadHasItsAwaitersValues() {
        needs(Trait.CONTEXT);
        inTask(async(() -> {
            REQUEST.set("ann");
            log.add(await(awaiting(proxied(() -> swapRequest("callee")))));
            log.add(REQUEST.get());
        }));
        assertLog("ann, then callee", "ann");
    }

    @Test
    final void aBodyTakesNothingFromATaskThatOnlyMakesTheCall() {
        needs(Trait.CONTEXT);
        CompletableFuture<Runnable> subscription = new CompletableFuture<>();
        CompletableFuture<String> bob = loop.submit(async(() -> {
            REQUEST.set("bob");
            return await(awaiting(behindOperators(() -> adapt(() -> swapRequest("callee")), subscription::complete)));
        }));
        Runnable subscribe = subscription.join();
        inTask(async(() -> {
            REQUEST.set("ann");
            subscribe.run();
        }));
        assertEquals("bob, then callee", bob.join());
    }

    @Test
    final void aTraceListsEachAwaitingCaller() {
        CompletableFuture<String> outcome = loop.submit(layer3(() -> layer2(this::layer1)));
        Throwable failure = requireNonNull(
                assertThrows(CompletionException.class, outcome::join).getCause());
        assertEquals(
                List.of("layer1", "layer2", "layer3"),
                Stream.of(failure.getStackTrace())
                        .map(StackTraceElement::getMethodName)
                        .filter(name -> name.matches("layer\\d"))
                        .toList());
    }

    @Test
    final void aDumpShowsTheBodyUnderItsAwaiter() {
        loop.submit(layer2(this::tidy));
        started.join();
        String dump = loop.dumpTasks();
        assertEquals(1, dump.lines().filter(line -> line.startsWith("Task-")).count(), dump);
        assertTrue(dump.contains(".tidy(") && dump.contains(".layer2("), dump);
    }

    @Test
    final void aCancelledAwaitWaitsForABodyBehindOperators() {
        needs(Trait.CANCELLABLE);
        inTask(async(() -> {
            Task<String> task = createTask(awaiting(proxied(() -> awaiting(proxied(this::tidy)))));
            await(started);
            task.cancel();
            await(logOutcome(task));
        }));
        assertLog("cleaned up", "CancelledError");
    }

    @Test
    final void aSecondCancelInterruptsThatCleanup() {
        needs(Trait.CANCELLABLE);
        inTask(async(() -> {
            Task<String> task = createTask(awaiting(proxied(() -> stuckCleanup(() -> log.add("interrupted")))));
            await(started);
            task.cancel();
            await(cleanedUp);
            assertFalse(task.isDone());
            task.cancel();
            await(logOutcome(task));
        }));
        assertLog("interrupted", "CancelledError");
    }

    @Test
    final void aValueThatComesAfterACancelIsNotReceived() {
        cancelJustBeforeTheReply(() -> adapt(this::twoSteps));
    }

    @Test
    final void aValueThatComesAfterACancelIsNotReceivedBehindOperators() {
        cancelJustBeforeTheReply(() -> adapt(() -> awaiting(proxied(() -> awaiting(proxied(this::twoSteps))))));
    }

    private void cancelJustBeforeTheReply(Supplier<X> work) {
        needs(Trait.CANCELLABLE);
        Runnable cancel = onEventLoop(() -> subscribe(work.get(), outcome -> {}, unwanted -> {}));
        Consumer<String> answer = reply.join();
        // Only a job that runs after the operators have had the subscription is sure to reach through them.
        CompletableFuture.runAsync(() -> {}, otherThread).join();
        onEventLoop(() -> {
            CompletableFuture.runAsync(cancel, otherThread).join();
            answer.accept("first");
            return true;
        });
        cleanedUp.join();
        assertLog("cleaned up");
    }

    @Test
    final void aBodyThatIsRunningSubscribesToNothingMore() {
        needs(Trait.CANCELLABLE, Trait.COLD);
        CompletableFuture<Runnable> cancel = new CompletableFuture<>();
        Runnable cancelMidway =
                () -> CompletableFuture.runAsync(cancel.join(), otherThread).join();
        cancel.complete(
                onEventLoop(() -> subscribe(adapt(() -> twoSteps(cancelMidway)), outcome -> {}, unwanted -> {})));
        reply.join().accept("first");
        cleanedUp.join();
        assertLog("first", "cleaned up");
    }

    @Test
    final void aHostsCallRunsItsOwnRequestAndNoOther() {
        CompletableFuture<Consumer<String>> annsReply = new CompletableFuture<>();
        AsyncLock lock = new AsyncLock();
        onEventLoop(() -> {
            subscribe(
                    adapt(() -> locked(lock, "ann", awaiting(foreign(annsReply::complete)))),
                    outcome -> {},
                    unwanted -> {});
            subscribe(adapt(() -> locked(lock, "bob", done())), outcome -> cleanedUp.complete(true), unwanted -> {});
            loop.submit(async(() -> log.add("other")));
            annsReply.join().accept("reply");
            return log.add("returned");
        });
        cleanedUp.join();
        assertLog("ann", "returned", "other", "bob");
    }

    @Test
    final void aHostThatEndsDoesNotSkipTheCleanup() {
        CompletableFuture<Outcome<String>> outcome = new CompletableFuture<>();
        onEventLoop(() -> subscribe(adapt(this::tidy), outcome::complete, unwanted -> {}));
        started.join();
        eventLoop.shutdownNow();
        assertInstanceOf(Outcome.Failure.class, outcome.join());
        assertLog("cleaned up");
    }

    @Test
    final void aValueThatRacesWithACancelIsReceivedOrDiscardedOnce() {
        needs(Trait.CANCELLABLE, Trait.DISCARDS);
        AtomicInteger unsettled = new AtomicInteger();
        for (int round = 0; round < 2_000; round++) {
            CompletableFuture<Runnable> cancel = new CompletableFuture<>();
            CompletableFuture<Void> cancelled = cancel.thenAcceptAsync(Runnable::run, otherThread);
            int spins = round % 200;
            Callable<Coroutine<String>> body = () -> {
                unsettled.incrementAndGet();
                return spinThenReturn(spins);
            };
            Consumer<Outcome<String>> received = outcome -> unsettled.decrementAndGet();
            loop.execute(
                    () -> cancel.complete(subscribe(adapt(body), received, unwanted -> unsettled.decrementAndGet())));
            cancelled.join();
        }
        loop.shutdown().join();
        assertEquals(0, unsettled.get());
    }

    @Test
    final void manyRequestsOnOneLoopKeepTheirValuesAndAllCleanUp() {
        AtomicInteger open = new AtomicInteger();
        Random random = new Random(1);
        List<CompletableFuture<?>> ends = new ArrayList<>();
        for (int number = 0; number < 500; number++) {
            String name = "request " + number;
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            Runnable cancel = onEventLoop(() ->
                    subscribe(adapt(() -> request(name, 3, open)), outcome -> ended.complete(true), unwanted -> {}));
            if (traits().contains(Trait.CANCELLABLE) && random.nextBoolean()) {
                otherThread.execute(cancel);
            } else {
                ends.add(ended);
            }
        }
        ends.forEach(CompletableFuture::join);
        loop.shutdown().join();
        assertLog();
        assertEquals(0, open.get());
    }

    @Async
    private Coroutine<String> request(String name, int layers, AtomicInteger open) {
        if (layers == 3 || !traits().contains(Trait.CONTEXT)) {
            REQUEST.set(name);
        }
        open.incrementAndGet();
        try {
            check(name);
            await(awaiting(foreign(answer -> otherThread.execute(() -> answer.accept("row")))));
            check(name);
            return layers == 0 ? result(name) : awaiting(proxied(() -> request(name, layers - 1, open)));
        } finally {
            open.decrementAndGet();
            check(name);
        }
    }

    private void check(String name) {
        if (!name.equals(REQUEST.get())) {
            log.add(name + " ran as " + REQUEST.get());
        }
    }

    private X nested(int depth) {
        return adapt(() -> depth == 0 ? result("bottom") : awaiting(nested(depth - 1)));
    }

    private X proxied(Callable<Coroutine<String>> body) {
        return behindOperators(() -> adapt(body), traits().contains(Trait.CONTEXT) ? otherThread : Runnable::run);
    }

    @Async
    private Coroutine<String> layer3(Callable<Coroutine<String>> inner) {
        return awaiting(proxied(inner));
    }

    @Async
    private Coroutine<String> layer2(Callable<Coroutine<String>> inner) {
        return awaiting(adapt(inner));
    }

    @Async
    private Coroutine<String> layer1() {
        await(sleep(0));
        throw new ArithmeticException();
    }

    @Async
    private Coroutine<String> tidy() {
        try {
            started.complete(true);
            await(sleep(3600.0));
            return result("slept");
        } finally {
            await(sleepMs(5));
            log.add("cleaned up");
        }
    }

    @Async
    private Coroutine<String> messy() {
        try {
            await(sleep(3600.0));
        } catch (CancelledError cancel) {
            await(sleep(0));
        }
        throw new ArithmeticException();
    }

    @Async
    private Coroutine<String> stuckCleanup(Runnable interrupted) {
        try {
            started.complete(true);
            await(sleep(3600.0));
            return result("slept");
        } finally {
            try {
                cleanedUp.complete(true);
                await(sleep(3600.0));
            } finally {
                interrupted.run();
            }
        }
    }

    private Coroutine<String> twoSteps() {
        return twoSteps(() -> {});
    }

    @Async
    private Coroutine<String> twoSteps(Runnable between) {
        try {
            log.add(await(awaiting(foreign(reply::complete))));
            between.run();
            return awaiting(foreign(answer -> log.add("subscribed again")));
        } finally {
            log.add(await(awaiting(foreign(answer -> answer.accept("cleaned up")))));
            cleanedUp.complete(true);
        }
    }

    @Async
    private Coroutine<String> failOnceStarted() {
        await(started);
        throw new ArithmeticException();
    }

    @Async
    private static Coroutine<String> swapRequest(String other) {
        String inherited = REQUEST.get();
        REQUEST.set(other);
        await(sleep(0));
        return result(inherited + ", then " + REQUEST.get());
    }

    @Async
    @SuppressWarnings("try")
    private Coroutine<String> locked(AsyncLock lock, String name, Coroutine<?> work) {
        try (Permit held = await(lock.acquire())) {
            await(work);
            log.add(name);
            return result(name);
        }
    }

    private static Coroutine<String> spinThenReturn(int spins) {
        for (int i = 0; i < spins; i++) {
            Thread.onSpinWait();
        }
        return result("value");
    }

    @Async
    private Coroutine<Void> logOutcome(Awaitable<?> work) {
        try {
            Object value = await(work);
            log.add(String.valueOf(value));
        } catch (Throwable thrown) {
            log.add(thrown.getClass().getSimpleName());
        }
        return done();
    }

    private void needs(Trait... needed) {
        assumeTrue(traits().containsAll(List.of(needed)));
    }

    private void inTask(Coroutine<?> work) {
        loop.submit(work).join();
    }

    private <T> T onEventLoop(Supplier<T> job) {
        return CompletableFuture.supplyAsync(job, eventLoop).join();
    }

    private void assertLog(String... lines) {
        assertEquals(List.of(lines), log);
    }
}
