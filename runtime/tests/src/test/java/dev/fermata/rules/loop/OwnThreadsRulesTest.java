package dev.fermata.rules.loop;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.internal.driver.ThreadDriver;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.loop.ThreadPool;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * What Fermata keeps on a thread, its own or the caller's.
 *
 * @see "Semantics: An idle loop keeps nothing"
 * @see "Semantics: A generator that is cut off or left cleans up"
 * @see "Semantics: Each task has its own context"
 */
final class OwnThreadsRulesTest extends Scenario {
    @Test
    void carryHoldsForTasksThatAreRunning() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        tenant.set("the thread's");
        Function<String, Coroutine<String>> serve = name -> async(() -> {
            TaskLocal.carry(tenant);
            tenant.set(name);
            await(sleepMs(1));
            return tenant.get();
        });
        assertThat(loop.run(gather(serve.apply("ann"), serve.apply("bob"))))
                .containsExactly("ann", "bob")
                .inOrder();
        assertThat(tenant.get()).isEqualTo("the thread's");
    }

    @Test
    void workRunsWithItsCallersClassLoader() throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        try {
            for (int i = 0; i < 2; i++) {
                ClassLoader application = new ClassLoader(own) {};
                thread.setContextClassLoader(application);
                Callable<ClassLoader> loader = () -> Thread.currentThread().getContextClassLoader();
                assertThat(futureOf(async(() -> loader.call())).get()).isSameInstanceAs(application);
                assertThat(futureOf(toThread(loader)).get()).isSameInstanceAs(application);
            }
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    @Test
    void anIdleLoopsThreadEndsAndTheLoopGoesOnOnAnother() throws Exception {
        Loop idle = Loop.create();
        Scheduler scheduler = ApiAccess.get().schedulerOf(idle);
        ThreadDriver.startDaemon(scheduler, ThreadPool.daemons("idle"), 1_000_000);
        AsyncQueue<String> queue = new AsyncQueue<>();
        CompletableFuture<String> taken = idle.submit(queue.take());
        for (int i = 0; i < 20; i++) {
            idle.submit(async(() -> Thread.currentThread())).get().join();
        }
        idle.execute(() -> queue.offer("tea"));
        assertThat(taken.get()).isEqualTo("tea");
        idle.shutdown().get();
    }

    @Async
    private static AsyncIterator<String> rows(CompletableFuture<String> closed) {
        try {
            emit("first");
            return end();
        } finally {
            closed.complete("closed");
        }
    }

    @Test
    void anIdleLoopStopsAGeneratorThatWasLeft() throws Exception {
        CompletableFuture<String> closed = new CompletableFuture<>();
        assertThat(futureOf(rows(closed).next()).get()).hasValue("first");
        while (!closed.isDone()) {
            System.gc();
            closed.copy()
                    .completeOnTimeout("not yet", 200, TimeUnit.MILLISECONDS)
                    .join();
        }
        assertThat(closed.join()).isEqualTo("closed");
    }
}
