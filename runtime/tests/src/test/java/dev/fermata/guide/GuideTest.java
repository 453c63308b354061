package dev.fermata.guide;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.iterate;
import static dev.fermata.Asyncio.publish;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class GuideTest {
    private final Guide guide = new Guide();
    private final Loop loop = Loop.withVirtualTime();
    private final List<String> log = new ArrayList<>();

    @Test
    void bothBrewAtOnce() throws IOException {
        Loop loop = Loop.withVirtualTime();
        assertThat(loop.run(guide.brewBoth())).containsExactly("tea", "coffee").inOrder();
        assertThat(loop.time()).isEqualTo(Duration.ofSeconds(3));
    }

    interface Store {
        Coroutine<String> load(String key);

        Coroutine<Void> save(String value);
    }

    @Async
    Coroutine<Void> copy(Store store, String key) {
        return store.save(await(store.load(key)));
    }

    @Test
    void copiesAValue() {
        Store store = mock(Store.class);
        when(store.load("a")).thenReturn(result("x"));
        when(store.save("x")).thenReturn(done());
        run(copy(store, "a"));
        verify(store).save("x");
    }

    @Test
    void deadline() throws IOException {
        assertThat(loop.run(guide.brewInTime())).isEqualTo("water");
    }

    @Test
    void group() throws IOException {
        assertThat(loop.run(guide.brewOnStove(guide.keepWarm(log)))).isEqualTo("tea");
        assertThat(log).containsExactly("cooled down");
    }

    @Test
    void manyItems() {
        loop.run(guide.serveAll(List.of("a", "b", "c", "d", "e"), tray -> log.add(String.join("", tray))));
        assertThat(log).containsExactly("abcd", "e").inOrder();
    }

    @Test
    void anItemThatKeepsFailingIsTriedThreeTimes() {
        IOException last = assertThrows(IOException.class, () -> loop.run(guide.serveAll(List.of(""), log::addAll)));
        assertThat(last.getSuppressed()).hasLength(2);
    }

    @Test
    void cancel() {
        loop.run(guide.keepWarm(log));
        assertThat(log).containsExactly("cooled down");
    }

    @Test
    void limit() throws IOException {
        AsyncSemaphore one = new AsyncSemaphore(1);
        loop.run(gather(guide.brewWhenFree(one, "tea"), guide.brewWhenFree(one, "more")));
        assertThat(loop.time()).isEqualTo(Duration.ofSeconds(6));
    }

    @Test
    void queue() {
        AsyncQueue<Integer> queue = new AsyncQueue<>(2);
        loop.run(async(() -> {
            createTask(guide.produce(queue));
            for (int item : awaitEach(queue)) {
                log.add("got " + item);
            }
        }));
        assertThat(log).containsExactly("got 1", "got 2", "got 3", "got 4").inOrder();
    }

    @Test
    @SuppressWarnings({"try", "UnusedVariable"})
    void generatorAndResource() {
        loop.run(async(() -> {
            try (var transaction = guide.transaction(log)) {
                for (int left : awaitEach(guide.countdown(2))) {
                    log.add("T-" + left);
                }
            }
        }));
        assertThat(log).containsExactly("T-2", "T-1", "commit").inOrder();
    }

    @Test
    void futures(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("menu"), "tea");
        assertThat(guide.load(completedFuture(file)).toCompletableFuture().join())
                .isEqualTo("tea");
    }

    @Async
    private AsyncIterator<String> slowEvents() {
        try {
            emit("first");
            await(sleep(40));
            emit("second");
            return end();
        } finally {
            log.add("stopped");
        }
    }

    @Test
    void keepAlive() {
        loop.run(guide.relay(slowEvents(), log::add));
        assertThat(log)
                .containsExactly("first", "keep-alive", "keep-alive", "second", "stopped")
                .inOrder();
    }

    @Test
    void keepAliveStopsItsStreamWhenCancelled() {
        loop.run(async(() -> {
            await(gatherSettled(waitFor(guide.relay(slowEvents(), log::add), 20)));
            log.add("left");
        }));
        assertThat(log)
                .containsExactly("first", "keep-alive", "stopped", "left")
                .inOrder();
    }

    @Test
    void callback() {
        Guide.Geocoder quick = (place, onFound, onError) -> CompletableFuture.runAsync(() -> onFound.accept("51 N"));
        assertThat(loop.run(guide.locate(quick, "Greenwich"))).isEqualTo("51 N");
    }

    @Test
    void cancelledCallback() {
        CompletableFuture<Void> request = new CompletableFuture<>();
        Guide.Geocoder silent = (place, onFound, onError) -> request;
        assertThrows(TimeoutError.class, () -> loop.run(waitFor(guide.locate(silent, "Atlantis"), 1)));
        assertThat(request.isCancelled()).isTrue();
    }

    @Test
    void pool() {
        Guide.Session session = new Guide.Session() {
            @Override
            public CompletableFuture<String> query(String sql) {
                return completedFuture("rows");
            }

            @Override
            public void close() {
                log.add("returned");
            }
        };
        assertThat(loop.run(guide.query(() -> completedFuture(session), "SELECT 1")))
                .isEqualTo("rows");

        CompletableFuture<Guide.Session> late = new CompletableFuture<>();
        assertThrows(TimeoutError.class, () -> Loop.withVirtualTime().run(guide.query(() -> late, "SELECT 1")));
        late.complete(session);
        assertThat(log).containsExactly("returned", "returned");
    }

    @Test
    void flow() {
        assertThat(loop.run(async(() -> {
                    List<Integer> all = new ArrayList<>();
                    for (int item : awaitEach(iterate(guide.doubled(publish(() -> guide.countdown(2)))))) {
                        all.add(item);
                    }
                    return all;
                })))
                .containsExactly(4, 2)
                .inOrder();
    }
}
