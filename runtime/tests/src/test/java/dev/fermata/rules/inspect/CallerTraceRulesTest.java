package dev.fermata.rules.inspect;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.TaskGroup;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Traces of failures that begin outside the task that awaits them.
 *
 * @see "Semantics: A stack trace shows the awaiting callers"
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class CallerTraceRulesTest extends Scenario {
    private static final Set<String> LANDMARKS = Set.of("origin", "child", "parent", "caller", "otherCaller");

    private static List<String> landmarksOf(Throwable thrown) {
        return Stream.of(thrown.getStackTrace())
                .map(StackTraceElement::getMethodName)
                .filter(LANDMARKS::contains)
                .toList();
    }

    private static ArithmeticException origin() {
        return new ArithmeticException();
    }

    @Async
    private static Coroutine<Void> child(Coroutine<?> work) {
        await(work);
        return done();
    }

    @Async
    private static Coroutine<Void> parent(String kind, Coroutine<?> child) {
        switch (kind) {
            case "gather" -> await(gather(done(), child));
            case "race" -> await(race(child, new Promise<>()));
            default -> {
                try (TaskGroup group = TaskGroup.open()) {
                    group.createTask(child);
                }
            }
        }
        return done();
    }

    @Async
    private static Coroutine<Void> caller(Coroutine<?> work) {
        await(work);
        return done();
    }

    @Async
    private static Coroutine<Void> otherCaller(Coroutine<?> work) {
        await(work);
        return done();
    }

    private void assertFailsThrough(Coroutine<?> main, String... landmarks) {
        Throwable thrown = assertThrows(ArithmeticException.class, () -> loop.run(main));
        assertThat(landmarksOf(thrown)).containsExactlyElementsIn(landmarks).inOrder();
        assertThat(thrown).hasCauseThat().isNull();
        assertThat(thrown.getSuppressed()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "failed stage", "continuation"})
    void aForeignFailureShowsItsOriginAndThenTheAwaitingCallers(String source) {
        ArithmeticException foreign =
                CompletableFuture.supplyAsync(CallerTraceRulesTest::origin).join();
        CompletableFuture<String> stage = new CompletableFuture<>();
        Coroutine<?> wait = switch (source) {
            case "stage" -> Asyncio.from(stage);
            case "failed stage" -> Asyncio.from(CompletableFuture.failedFuture(foreign));
            default -> suspend(waiting -> loop.execute(() -> waiting.fail(foreign)));
        };
        loop.submit(after(5, () -> stage.completeExceptionally(foreign)));
        assertFailsThrough(caller(child(wait)), "origin", "child", "caller");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gather", "race", "group"})
    void aChildsTraceGoesOnIntoItsParents(String kind) {
        Coroutine<Void> failing = child(after(5, () -> {
            throw origin();
        }));
        assertFailsThrough(
                caller(parent(kind, parent(kind, failing))), "origin", "child", "parent", "parent", "caller");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gather", "race", "group"})
    void aTimeoutShowsWhereAStuckChildStood(String kind) {
        Coroutine<Void> main = caller(waitForMs(parent(kind, child(sleep(60))), 5));
        TimeoutError thrown = assertThrows(TimeoutError.class, () -> loop.run(main));
        assertThat(landmarksOf(thrown))
                .containsExactly("child", "parent", "caller")
                .inOrder();
        assertThat(thrown.getSuppressed()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "failed", "gather"})
    void anExceptionThatIsAwaitedManyTimesShowsOneChain(String source) {
        ArithmeticException shared = origin();
        Supplier<Coroutine<?>> wait = () -> switch (source) {
            case "stage" -> Asyncio.from(CompletableFuture.failedFuture(shared));
            case "failed" -> failed(shared);
            default -> gather(failAfter(1, shared));
        };
        loop.run(async(() -> {
            await(gatherSettled(caller(wait.get())));
            int depth = shared.getStackTrace().length;
            for (int i = 0; i < 100; i++) {
                await(gatherSettled(otherCaller(wait.get())));
            }
            assertThat(shared.getStackTrace()).hasLength(depth);
        }));
        assertThat(landmarksOf(shared)).containsNoDuplicates();
        assertThat(landmarksOf(shared).size()).isAtMost(2);
    }
}
