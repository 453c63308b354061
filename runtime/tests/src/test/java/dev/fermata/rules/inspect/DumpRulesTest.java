package dev.fermata.rules.inspect;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A dump shows what each task waits for"
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class DumpRulesTest extends Scenario {
    @Async
    private static Coroutine<Void> named(String name, Awaitable<?> work) {
        currentTask().named(name);
        await(work);
        return done();
    }

    private static Coroutine<Void> idle(String name) {
        return named(name, sleep(3600.0));
    }

    /** The line that begins the task's entry. */
    private static String heading(String dump, String name) {
        return dump.lines()
                .filter(line -> line.matches("\\W*" + name + "\\b.*"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not in\n" + dump));
    }

    private static int indent(String dump, String name) {
        return heading(dump, name).indexOf(name);
    }

    @Test
    void aDumpShowsEachTasksAge() {
        String dump = loop.run(async(() -> {
            await(sleep(5));
            createTask(idle("older"));
            await(sleep(12));
            createTask(idle("younger"));
            await(sleep(35));
            return loop.dumpTasks();
        }));
        assertThat(heading(dump, "older")).contains("47");
        assertThat(heading(dump, "younger")).contains("35");
    }

    @Test
    void aDumpShowsWhatEachTaskWaitsFor() {
        AsyncLock lock = new AsyncLock();
        String dump = loop.run(async(() -> {
            Task<Void> first = createTask(named(
                    "first",
                    async(() -> await(valueAfter(1, await(lock.acquire()))).close())));
            createTask(named("keeper", async(() -> await(valueAfter(3_600_000, await(lock.acquire()))))));
            createTask(named("contender", lock.acquire()));
            createTask(named("follower", createTask(idle("leader"))));
            createTask(named("consumer", new AsyncQueue<String>().take()));
            createTask(named("hopeful", new Promise<>()));
            await(gather(first, sleepMs(5)));
            return loop.dumpTasks();
        }));
        assertThat(heading(dump, "contender")).containsMatch("(?i)lock.*keeper");
        assertThat(heading(dump, "follower")).contains("leader");
        assertThat(heading(dump, "leader")).containsMatch("(?i)sleep|timer");
        assertThat(heading(dump, "consumer")).containsMatch("(?i)queue");
        assertThat(heading(dump, "hopeful")).containsMatch("(?i)promise");
    }

    @Test
    void childrenStandUnderTheirParentAndEachLevelIsOldestFirst() {
        String dump = loop.run(async(() -> {
            createTask(named("parent", async(() -> {
                try (TaskGroup group = TaskGroup.open()) {
                    await(sleepMs(1));
                    group.createTask(named("elder", gather(idle("grandson"), idle("granddaughter"))));
                    createTask(idle("detached"));
                    await(sleepMs(1));
                    group.createTask(idle("junior"));
                }
            })));
            createTask(idle("stranger"));
            await(sleepMs(5));
            return loop.dumpTasks();
        }));
        List<String> headings = Stream.of(
                        "parent", "elder", "grandson", "granddaughter", "junior", "stranger", "detached")
                .map(name -> heading(dump, name))
                .toList();
        assertThat(dump.lines().toList()).containsAtLeastElementsIn(headings).inOrder();
        assertThat(indent(dump, "elder")).isGreaterThan(indent(dump, "parent"));
        assertThat(indent(dump, "grandson")).isGreaterThan(indent(dump, "elder"));
        assertThat(indent(dump, "granddaughter")).isEqualTo(indent(dump, "grandson"));
        assertThat(indent(dump, "junior")).isEqualTo(indent(dump, "elder"));
        assertThat(indent(dump, "stranger")).isEqualTo(indent(dump, "parent"));
        assertThat(indent(dump, "detached")).isEqualTo(indent(dump, "parent"));
    }

    @Test
    void dumpAllCoversEveryLiveLoop() {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        CompletableFuture<Void> shared = futureOf(idle("on-shared"));
        try {
            Loop hosted = Loop.on(host);
            hosted.submit(idle("on-hosted"));
            hosted.submit(sleep(0)).join();
            futureOf(sleep(0)).join();

            String all = loop.run(async(() -> {
                currentTask().named("on-own");
                return Loop.dumpAll();
            }));
            hosted.shutdown().join();

            assertThat(all).contains("on-shared");
            assertThat(all).contains("on-hosted");
            assertThat(all).contains("on-own");
            assertThat(Loop.dumpAll()).doesNotContainMatch("on-hosted|on-own");
        } finally {
            shared.cancel(true);
            host.shutdownNow();
        }
    }
}
