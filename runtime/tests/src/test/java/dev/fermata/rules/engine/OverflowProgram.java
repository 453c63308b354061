package dev.fermata.rules.engine;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncEvent;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.Permit;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A child JVM of {@link LimitsTest}. It wakes tasks with ever more stack to spare, so that an overflow strikes at each
 * call on the way. That could break a class for good, which is why it doesn't run among the other tests.
 */
final class OverflowProgram {
    private OverflowProgram() {}

    public static void main(String[] args) {
        // The first round initialises the classes.
        Loop.withVirtualTime().run(wakeInEachWay(Runnable::run, name -> {}));
        Loop.withVirtualTime().run(wakeInEachWay(OverflowProgram::retryFromTheEndOfTheStack, System.out::println));
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void retryFromTheEndOfTheStack(Runnable wake) {
        try {
            retryFromTheEndOfTheStack(wake);
        } catch (StackOverflowError e) {
            wake.run();
        }
    }

    private record Way(String name, Coroutine<?> waiter, Runnable wake) {}

    @Async
    private static Coroutine<Void> wakeInEachWay(Consumer<Runnable> caller, Consumer<String> onWoken) {
        AsyncQueue<String> queue = new AsyncQueue<>();
        AsyncLock lock = new AsyncLock();
        Permit held = await(lock.acquire());
        Promise<String> promise = new Promise<>();
        AsyncEvent event = new AsyncEvent();
        AtomicReference<Continuation<String>> continuation = new AtomicReference<>();
        Task<Void> sleeper = createTask(sleep(3600.0));
        for (Way way : List.of(
                new Way("offer", queue.take(), () -> queue.offer("item")),
                new Way("close", lock.acquire(), held::close),
                new Way("complete", async(() -> await(promise)), () -> promise.complete("value")),
                new Way("set", event.whenSet(), event::set),
                new Way(
                        "resume",
                        suspend(continuation::set),
                        () -> continuation.get().resume("value")),
                new Way("cancel", gatherSettled(sleeper), sleeper::cancel))) {
            Task<?> waiter = createTask(way.waiter());
            await(sleepMs(1));
            caller.accept(way.wake());
            await(sleepMs(1));
            onWoken.accept(waiter.isDone() ? way.name() : "stranded by " + way.name());
        }
        return done();
    }
}
