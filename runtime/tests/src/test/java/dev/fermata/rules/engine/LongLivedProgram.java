package dev.fermata.rules.engine;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** A child JVM of {@link LimitsTest}. It repeats some work so often that any remains of it would fill the heap. */
final class LongLivedProgram {
    private static final int ROUNDS = 1_000_000;
    private static final int PAYLOAD_BYTES = 50_000;
    private static final int ROUNDS_WITH_A_PAYLOAD = 2_000;

    private LongLivedProgram() {}

    @SuppressWarnings("ReachabilityFenceUsage") // Nothing is checked after a failure.
    public static void main(String[] args) {
        CompletableFuture<Void> stage = new CompletableFuture<>();
        Promise<Void> promise = new Promise<>();
        AsyncQueue<String> queue = new AsyncQueue<>();
        Asyncio.run(
                switch (args[0]) {
                    case "timers" -> repeat(ROUNDS, () -> waitFor(sleep(0), 3600.0));
                    case "shielded stage" -> repeat(ROUNDS, () -> race(shield(Asyncio.from(stage)), sleep(0)));
                    case "stage" ->
                        repeat(ROUNDS, () -> race(Asyncio.from(stage), Asyncio.from(stage, late -> {}), sleep(0)));
                    case "stage under a timeout" -> repeat(ROUNDS, () -> timeOut(Asyncio.from(stage)));
                    case "shielded task" ->
                        async(() -> {
                            Task<Void> task = createTask(sleep(3600.0));
                            await(repeat(ROUNDS, () -> gather(race(shield(task), sleep(0)), timeOut(shield(task)))));
                        });
                    case "shielded take" ->
                        repeat(
                                ROUNDS,
                                () -> gather(race(shield(queue.take()), sleep(0)), timeOut(shield(queue.take()))));
                    case "shielded promise" -> repeat(ROUNDS, () -> race(shield(promise), sleep(0)));
                    case "toThread" -> cancelCallsThatWaitForAThread();
                    default -> dropFailedPromises();
                });
        Reference.reachabilityFence(stage);
        Reference.reachabilityFence(promise);
        System.out.println("finished");
    }

    private static Coroutine<?> timeOut(Coroutine<?> wait) {
        return gatherSettled(waitFor(wait, 0));
    }

    @Async
    private static Coroutine<Void> repeat(int rounds, Supplier<Coroutine<?>> work) {
        for (int round = 0; round < rounds; round++) {
            await(work.get());
        }
        return done();
    }

    @Async
    private static Coroutine<Void> cancelCallsThatWaitForAThread() {
        CountDownLatch never = new CountDownLatch(1);
        for (int i = 0; i < 200; i++) {
            createTask(toThread(() -> never.await()));
        }
        return repeat(ROUNDS_WITH_A_PAYLOAD, () -> {
            byte[] payload = new byte[PAYLOAD_BYTES];
            return race(toThread(() -> payload.length), sleep(0));
        });
    }

    @Async
    private static Coroutine<Void> dropFailedPromises() {
        getEventLoop().setExceptionHandler((loop, context) -> {});
        return repeat(ROUNDS_WITH_A_PAYLOAD, () -> {
            new Promise<Void>().fail(new IOException("x".repeat(PAYLOAD_BYTES / 4)));
            // Real time passes, since the JVM tells of unreachable objects on a thread of its own.
            return sleep(0.0002);
        });
    }
}
