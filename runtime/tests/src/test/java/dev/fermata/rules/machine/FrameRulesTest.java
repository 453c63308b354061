package dev.fermata.rules.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A return awaits what it is given"
 * @see "Semantics: A coroutine keeps only what it needs"
 * @see "Semantics: Depth doesn't depend on the stack"
 */
final class FrameRulesTest extends Scenario {
    private static final int DEPTH_LIMIT = 1_280_000;
    private static final int CHAIN = 100_000;

    private int deepest;

    @Test
    void resultAndDoneOutsideAsyncCodeAreFinishedCoroutines() {
        Coroutine<String> value = result("value");
        Coroutine<Void> nothing = done();
        loop.run(async(() -> {
            createTask(announce("never"));
            await(nothing);
            log(await(value));
        }));
        assertLog("0 value");
        assertThat(Asyncio.run(result("main"))).isEqualTo("main");
    }

    @Test
    void awaitingNullThrowsAtThatAwait() {
        loop.run(logOutcome(null));
        assertLog("0 threw NullPointerException");
    }

    @Test
    void finishedCoroutinesHoldNothing() {
        List<WeakReference<Object>> payloads = new ArrayList<>();
        Supplier<Object> payload = () -> {
            Object made = new Object();
            payloads.add(new WeakReference<>(made));
            return made;
        };
        List<Coroutine<?>> finished = List.of(
                holding(payload.get(), false),
                holding(payload.get(), true),
                race(holding(payload.get(), true)),
                shield(holding(payload.get(), true)),
                Asyncio.from(CompletableFuture.completedFuture(payload.get())),
                waitFor(holding(payload.get(), true), 1),
                gather(holding(payload.get(), true)));
        loop.run(async(() -> {
            for (Coroutine<?> coroutine : finished) {
                await(coroutine);
            }
        }));
        try {
            System.gc();
            assertThat(payloads.stream().filter(each -> each.get() != null)).isEmpty();
        } finally {
            Reference.reachabilityFence(finished);
        }
    }

    @Async
    private static Coroutine<Object> holding(Object parameter, boolean suspend) {
        List<Object> local = List.of(parameter);
        if (suspend) {
            await(sleep(0));
        }
        return result(local.get(0));
    }

    @Async
    private static Coroutine<Integer> descend(int levels, Coroutine<Integer> leaf) {
        return levels == 0 ? leaf : result(1 + await(descend(levels - 1, leaf)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void awaitsNestAMillionDeep(boolean leafSuspends) {
        assertThat(loop.run(descend(1_000_000, leafSuspends ? valueAfter(1, 0) : result(0))))
                .isEqualTo(1_000_000);
    }

    @Test
    void deepAwaitsGiveNoOtherTaskATurn() {
        loop.run(async(() -> {
            createTask(announce("never"));
            log(await(descend(1_000, result(0))));
        }));
        assertLog("0 1000");
    }

    @Async
    @SuppressWarnings("InfiniteRecursion")
    private Coroutine<Void> runaway(int depth) {
        deepest = depth;
        return runaway(depth + 1);
    }

    @Test
    void runawayRecursionOverflowsAtTheLimit() {
        assertThrows(StackOverflowError.class, () -> loop.run(runaway(1)));
        assertThat(deepest).isEqualTo(DEPTH_LIMIT);
    }

    @Async
    private Coroutine<Void> chain(int links, String kind) {
        if (links == 0) {
            await(tidy("leaf", 10));
        } else {
            Coroutine<?> rest = chain(links - 1, kind);
            Awaitable<?> link = switch (kind) {
                case "task" -> createTask(rest);
                case "gather" -> gather(rest);
                default -> waitFor(rest, 60);
            };
            await(link);
        }
        return done();
    }

    @ParameterizedTest
    @ValueSource(strings = {"task", "gather", "waitFor"})
    void aCancelPassesThroughALongChain(String kind) {
        runCancelling(chain(CHAIN, kind), 5);
        assertLog("15 leaf cleaned up", "15 threw CancelledError");
    }

    @Test
    void theEndOfMainCancelsALongChainOfTasksOnce() {
        loop.run(async(() -> {
            createTask(chain(CHAIN, "task"));
            await(sleepMs(5));
        }));
        assertLog("15 leaf cleaned up");
    }
}
