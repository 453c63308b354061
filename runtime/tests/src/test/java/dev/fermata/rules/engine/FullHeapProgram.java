package dev.fermata.rules.engine;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A child JVM of {@link LimitsTest}. One task fills the heap through a local, while another waits. */
final class FullHeapProgram {
    private FullHeapProgram() {}

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        try {
            switch (args[0]) {
                case "run" -> Asyncio.run(app());
                case "hosted" -> Loop.on(host).submit(app()).get();
                default -> onTheSharedLoop().get();
            }
        } finally {
            host.shutdownNow();
        }
    }

    @Async
    private static CompletableFuture<Void> onTheSharedLoop() {
        return completedFuture(await(app()));
    }

    @Async
    private static Coroutine<Void> app() {
        Promise<String> gate = new Promise<>();
        Task<String> bystander = createTask(async(() -> await(gate)));
        try {
            await(createTask(fillTheHeap()));
        } catch (OutOfMemoryError e) {
            System.out.println("culprit: OutOfMemoryError");
        }
        gate.complete("unhurt");
        System.out.println("bystander: " + await(bystander));
        return done();
    }

    @Async
    private static Coroutine<Void> fillTheHeap() {
        Object[] chain = {};
        while (true) {
            await(sleep(0));
            for (int i = 0; i < 1_000; i++) {
                chain = new Object[] {chain};
            }
        }
    }
}
