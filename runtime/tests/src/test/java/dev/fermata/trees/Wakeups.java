package dev.fermata.trees;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Checks that a host's own code runs the work that it makes ready, and that a task only queues it. */
final class Wakeups {
    private final Ledger ledger;
    private final World world;

    Wakeups(Ledger ledger, World world) {
        this.ledger = ledger;
        this.world = world;
    }

    @Async
    Coroutine<Void> byContinuation(Plan plan) {
        AtomicBoolean ran = new AtomicBoolean();
        Coroutine<Void> resumed = suspend(waiter -> wakeLater(plan, () -> waiter.resume(null), ran, () -> false));
        try {
            await(resumed);
            return done();
        } finally {
            ran.set(true);
        }
    }

    @Async
    Coroutine<Void> byStage(Plan plan) {
        AtomicBoolean ran = new AtomicBoolean();
        CompletableFuture<Void> stage = new CompletableFuture<>();
        // A cancel only queues, so the stage of a cancelled waiter takes a value until the waiter's next turn.
        AtomicBoolean cancelled = new AtomicBoolean();
        wakeLater(plan, () -> stage.complete(null) && !cancelled.get(), ran, cancelled::get);
        try {
            await(stage);
            return done();
        } catch (CancelledError cancel) {
            cancelled.set(true);
            throw cancel;
        } finally {
            ran.set(true);
        }
    }

    void callFutureMethod(Plan plan) {
        AtomicBoolean ran = new AtomicBoolean();
        wakeLater(
                plan,
                () -> {
                    CompletableFuture<Void> outcome = futureMethod(ran);
                    ledger.checkAtEnd(outcome::isDone, "a method's future never completed");
                    return true;
                },
                ran,
                () -> false);
    }

    @Async
    private CompletableFuture<Void> futureMethod(AtomicBoolean ran) {
        ran.set(true);
        await(sleep(0));
        return completedFuture(null);
    }

    private void wakeLater(Plan plan, BooleanSupplier wake, AtomicBoolean ran, BooleanSupplier excused) {
        Runnable inTask = () -> ledger.check(!wake.getAsBoolean() || !ran.get(), "work ran inside a task's call");
        Runnable onHost = () -> {
            if (wake.getAsBoolean() && !ran.get()) {
                ledger.checkAtEnd(excused, "work waited for the host's next turn");
            }
        };
        if (!world.isHosted()) {
            world.later(plan.ms(), inTask);
        } else if (plan.isOdd()) {
            world.later(plan.ms(), () -> createTask(async(() -> inTask.run())));
        } else {
            world.later(plan.ms(), onHost);
        }
    }
}
