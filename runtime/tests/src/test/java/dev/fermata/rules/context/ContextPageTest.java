package dev.fermata.rules.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncSemaphore;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The guide's examples of context and cores. They add a carrier, so they run last. */
@Order(Integer.MAX_VALUE)
@SuppressWarnings({"try", "UnusedVariable"})
final class ContextPageTest {
    private static final TaskLocal<String> REQUEST = new TaskLocal<>();
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    static {
        TaskLocal.carry(TENANT);
    }

    private final AsyncSemaphore licences = AsyncSemaphore.shared(2);

    @Async
    Coroutine<List<String>> handle(String id) {
        REQUEST.set(id);
        return gather(async(() -> "audit " + REQUEST.get()), toThread(() -> "bill " + REQUEST.get()));
    }

    @Async
    Coroutine<String> serve(String tenant) {
        TENANT.set(tenant);
        await(sleep(ofSeconds(1)));
        return result(TENANT.get());
    }

    @Async
    Coroutine<List<Integer>> countAll(LoopGroup group, List<String> texts) {
        return gather(texts.stream().map(text -> group.next().call(count(text))).toList());
    }

    @Async
    Coroutine<Integer> count(String text) {
        try (var licence = await(licences.acquire())) {
            return result(text.split(" ", -1).length);
        }
    }

    int countOn(ScheduledExecutorService singleThread) throws Exception {
        Loop loop = Loop.on(singleThread);
        try {
            return loop.submit(count("tea for two")).get();
        } finally {
            loop.shutdown().get();
        }
    }

    @Test
    void taskLocal() {
        assertThat(Loop.create().run(handle("7"))).containsExactly("audit 7", "bill 7");
    }

    @Test
    void threadLocal() {
        assertThat(Loop.withVirtualTime().run(gather(serve("a"), serve("b"))))
                .containsExactly("a", "b")
                .inOrder();
    }

    @Test
    void cores() throws Exception {
        LoopGroup group = LoopGroup.create(3);
        assertThat(Loop.create().run(countAll(group, List.of("a", "a b", "a b c"))))
                .containsExactly(1, 2, 3)
                .inOrder();
        group.shutdown().get();
    }

    @Test
    void hosted() throws Exception {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        assertThat(countOn(host)).isEqualTo(3);
        host.shutdown();
    }
}
