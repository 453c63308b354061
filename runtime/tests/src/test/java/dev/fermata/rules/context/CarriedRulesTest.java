package dev.fermata.rules.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.publish;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Probe;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Carriers are for the whole JVM, so these tests run last.
 *
 * @see "Semantics: A loop survives its tasks"
 * @see "Semantics: Each task has its own context"
 */
@Order(Integer.MAX_VALUE)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SAME_THREAD) // The set-up is for the test's own thread.
final class CarriedRulesTest {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();
    private static final TaskLocal<String> REQUEST = new TaskLocal<>();

    private final Loop loop = Loop.withVirtualTime();
    private final List<String> log = new CopyOnWriteArrayList<>();

    @BeforeEach
    void carry() {
        TaskLocal.carry(USER);
        TaskLocal.carry(TenantCarrier.INSTANCE);
        USER.set("thread");
    }

    @AfterEach
    void clear() {
        USER.remove();
        TenantCarrier.TENANT.remove();
    }

    private static String seen() {
        return REQUEST.get() + " " + USER.get();
    }

    private static void setBoth(String value) {
        REQUEST.set(value);
        USER.set(value);
    }

    @Async
    private static Coroutine<String> changeTo(String value, double seconds) {
        String atStart = seen();
        setBoth(value);
        await(sleep(seconds));
        return result(atStart + " > " + seen());
    }

    @Test
    void aTaskStartsWithItsMakersValueAndKeepsItsOwn() {
        loop.run(async(() -> {
            log.add(seen());
            setBoth("early");
            Task<String> first = createTask(changeTo("a", 2));
            setBoth("late");
            log.addAll(await(gather(first, changeTo("b", 1))));
            log.add(seen());
        }));
        assertThat(log)
                .containsExactly("null thread", "early early > a a", "late late > b b", "late late")
                .inOrder();
        assertThat(seen()).isEqualTo("null thread");
    }

    @Test
    void callbacksAndTheExceptionHandlerHaveTheThreadsValue() {
        loop.setExceptionHandler((reporter, context) -> log.add("handler " + seen()));
        loop.run(async(() -> {
            setBoth("task");
            loop.execute(() -> log.add("callback " + seen()));
            createTask(failed(new IOException())).whenDone(outcome -> log.add("whenDone " + seen()));
            await(sleep(1));
        }));
        assertThat(log).containsExactly("callback null thread", "whenDone null thread", "handler null thread");
    }

    @Async
    private static CompletableFuture<String> future() {
        return completedFuture(await(changeTo("changed", 0.001)));
    }

    @Test
    void aFutureStartsWithTheValueOfThePlainThreadThatAskedForIt() throws Exception {
        USER.set("one");
        CompletableFuture<String> one = future();
        USER.remove();
        CompletableFuture<String> none = future();
        assertThat(one.get()).isEqualTo("null one > changed changed");
        assertThat(none.get()).isEqualTo("null null > changed changed");
    }

    @Test
    void aCarrierMovesAContextOfItsOwn() {
        TenantCarrier.TENANT.set("thread");
        assertThat(loop.run(gather(tenant("a"), tenant("b"))))
                .containsExactly("thread a", "thread b")
                .inOrder();
        assertThat(TenantCarrier.TENANT.get()).isEqualTo("thread");
    }

    @Async
    private static Coroutine<String> tenant(String name) {
        String before = TenantCarrier.TENANT.get();
        TenantCarrier.TENANT.set(name);
        await(sleep(1));
        return result(before + " " + TenantCarrier.TENANT.get());
    }

    @Test
    void aCarrierThatIsAddedLaterCountsFromTheNextTask() {
        ThreadLocal<String> late = new ThreadLocal<>();
        loop.run(async(() -> {
            TaskLocal.carry(late);
            late.set("old task");
            await(createTask(async(() -> {
                log.add(late.get());
                late.set("new task");
            })));
            log.add(late.get());
        }));
        assertThat(log).containsExactly("old task", "old task");
    }

    @Test
    void aCarrierThatThrowsIsReportedAndTheOthersGoOn() {
        loop.setExceptionHandler(
                (reporter, context) -> log.add(context.exception().orElseThrow().getMessage()));
        String outcome = loop.run(async(() -> {
            TenantCarrier.TENANT.set(TenantCarrier.POISON);
            return await(changeTo("a", 1));
        }));
        assertThat(outcome).isEqualTo("null thread > a a");
        assertThat(log).containsExactly(TenantCarrier.POISON);
    }

    @Test
    void aSubscriptionHasItsSubscribersValueAndItsSignalsTheThreads() {
        Flow.Publisher<String> publisher = publish(CarriedRulesTest::changing);
        loop.run(async(() -> {
            setBoth("subscriber");
            Probe<String> probe = new Probe<>(item -> {
                log.add(item + ", signalled with " + seen());
                USER.set("thread");
            });
            publisher.subscribe(probe);
            setBoth("requester");
            probe.subscription.request(5);
            await(sleep(1));
        }));
        assertThat(log)
                .containsExactly(
                        "subscriber subscriber, signalled with null thread", "body body, signalled with null thread")
                .inOrder();
    }

    @Async
    private static AsyncIterator<String> changing() {
        String atStart = seen();
        setBoth("body");
        emit(atStart);
        emit(seen());
        return end();
    }

    @Test
    void toThreadSeesTheCallersValuesAndLeavesNone() throws Exception {
        ExecutorService worker = Executors.newSingleThreadExecutor();
        try {
            worker.submit(() -> USER.set("worker")).get();
            loop.run(async(() -> {
                USER.remove();
                log.add(await(toThread(worker, () -> seen())));
                setBoth("task");
                for (Executor executor : List.<Executor>of(worker, Runnable::run)) {
                    await(gatherSettled(toThread(executor, () -> {
                        log.add(seen());
                        setBoth("changed");
                        log.add(seen());
                        throw new IOException();
                    })));
                    await(toThread(executor, () -> setBoth("changed")));
                    log.add(seen());
                }
            }));
            assertThat(log)
                    .containsExactly(
                            "null null",
                            "task task",
                            "changed changed",
                            "task task",
                            "task task",
                            "changed changed",
                            "task task")
                    .inOrder();
            assertThat(worker.submit(() -> seen()).get()).isEqualTo("null worker");
        } finally {
            worker.shutdown();
        }
    }

    @Test
    void aCallSeesTheCallersValuesAndLeavesNone() throws Exception {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        Loop other = Loop.on(host);
        try {
            host.submit(() -> USER.set("host")).get();
            loop.run(async(() -> {
                USER.remove();
                log.add(await(other.call(changeTo("changed", 0))));
                setBoth("task");
                log.add(await(other.call(changeTo("changed", 0))));
                log.add(await(loop.call(changeTo("changed", 0))));
                log.add(seen());
            }));
            assertThat(log)
                    .containsExactly(
                            "null null > changed changed",
                            "task task > changed changed",
                            "task task > changed changed",
                            "task task")
                    .inOrder();
            assertThat(host.submit(() -> seen()).get()).isEqualTo("null host");
        } finally {
            other.shutdown().get();
            host.shutdown();
        }
    }
}
