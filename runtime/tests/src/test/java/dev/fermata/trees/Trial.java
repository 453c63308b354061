package dev.fermata.trees;

import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Runs a plan once under virtual time, with one disturbance at one of its steps. */
@SuppressWarnings({"try", "UnusedVariable"}) // Scopes and permits are not named in their blocks.
final class Trial {
    enum Disturbance {
        FAILURE,
        CANCEL_ROOT,
        /** Three turns apart, so the second meets the cleanup. */
        CANCEL_ROOT_TWICE,
        /** The task that made the step before. */
        CANCEL_NEIGHBOUR
    }

    /** Ends any wait for a lock or an item that the plan would never end. */
    private static final long PATIENCE_MS = 50;

    final Ledger ledger = new Ledger();
    int steps;

    private final Loop loop = Loop.withVirtualTime();
    private final AsyncLock lock = new AsyncLock();
    private final AsyncSemaphore pair = new AsyncSemaphore(2);
    private final AsyncQueue<Integer> queue = new AsyncQueue<>(2);
    private final Disturbance disturbance;
    private final int disturbedStep;
    private Task<Integer> root;
    private Task<?> neighbour;
    private boolean rootWasCancelled;
    private int items;
    private int lockHolders;
    private int pairHolders;

    Trial(Plan plan, Disturbance disturbance, int disturbedStep) {
        this.disturbance = disturbance;
        this.disturbedStep = disturbedStep;
        loop.setExceptionHandler(
                (source, context) -> ledger.see(context.exception().orElseGet(AssertionError::new)));
        Duration[] end = {null};
        try {
            loop.run(supervise(plan, end));
        } catch (IllegalStateException deadlock) {
            // Time jumps to any timer that is left before the loop finds that nothing can wake it.
            ledger.check(loop.time().equals(end[0]), "a timer was left, or the plan hung: " + deadlock.getMessage());
        }
        ledger.close();
    }

    @Async
    private Coroutine<Void> supervise(Plan plan, Duration[] end) {
        Ledger.Visit top = ledger.new Visit(null);
        // Its scope is what makes a cancel that the plan's own finally blocks replace still count.
        root = createTask(waitFor(visit(plan, top), 3600));
        seeAll(await(gatherSettled(root)));
        top.leave();
        ledger.check(root.isCancelled() || !rootWasCancelled, "a cancel from outside was lost");
        ledger.check(!lock.isLocked() && pair.available() == 2, "a permit was lost or doubled");
        for (Integer item = queue.poll(); item != null; item = queue.poll()) {
            ledger.taken.add(item);
        }
        ledger.check(queue.size() == 0 && queue.offer(0) && queue.offer(0), "room in the queue was lost");
        end[0] = loop.time();
        await(new Promise<Void>());
        return done();
    }

    private void seeAll(List<Outcome<Integer>> outcomes) {
        for (Outcome<Integer> outcome : outcomes) {
            if (outcome instanceof Outcome.Failure<Integer> failed) {
                ledger.see(failed.exception());
            }
        }
    }

    private void step() {
        Task<?> before = neighbour;
        neighbour = currentTask();
        if (steps++ != disturbedStep) {
            return;
        }
        switch (disturbance) {
            case FAILURE -> throw ledger.raise();
            case CANCEL_ROOT -> cancelRootAfter(0);
            case CANCEL_ROOT_TWICE -> {
                cancelRootAfter(0);
                cancelRootAfter(3);
            }
            case CANCEL_NEIGHBOUR -> Objects.requireNonNullElse(before, root).cancel();
        }
    }

    private void cancelRootAfter(int turns) {
        if (turns == 0 && !currentTask().equals(root)) {
            rootWasCancelled |= root.cancel();
        } else {
            createTask(async(() -> {
                for (int i = 0; i < turns; i++) {
                    await(sleep(0));
                }
                rootWasCancelled |= root.cancel();
            }));
        }
    }

    @Async
    private Coroutine<Integer> visit(Plan plan, Ledger.Visit parent) {
        Ledger.Visit visit = ledger.new Visit(parent);
        try {
            step();
            await(perform(
                    plan, plan.parts().stream().map(part -> visit(part, visit)).toList()));
            step();
            return result(0);
        } finally {
            visit.leave();
        }
    }

    @Async
    private Coroutine<Void> perform(Plan plan, List<Coroutine<Integer>> parts) {
        switch (plan.kind()) {
            case SLEEP -> await(sleepMs(plan.ms()));
            case FAIL -> {
                await(sleepMs(plan.ms()));
                throw ledger.raise();
            }
            case PUT -> {
                int item = ++items;
                await(waitForMs(queue.put(item), plan.ms()));
                ledger.put.add(item);
                ledger.check(queue.size() <= 2, "the queue is over its capacity");
            }
            case TAKE -> ledger.taken.add(await(waitForMs(queue.take(), plan.ms())));
            case WAIT_FOR -> await(waitForMs(parts.get(0), plan.ms()));
            case TIMEOUT -> {
                try (var deadline = Timeout.after(Duration.ofMillis(plan.ms()))) {
                    await(parts.get(0));
                }
            }
            case LOCKED -> {
                try (var held = await(waitForMs(lock.acquire(), PATIENCE_MS));
                        Release release = () -> lockHolders--) {
                    ledger.check(++lockHolders == 1, "two tasks hold the lock");
                    await(parts.get(0));
                }
            }
            case LIMITED -> {
                try (var held = await(waitForMs(pair.acquire(), PATIENCE_MS));
                        Release release = () -> pairHolders--) {
                    ledger.check(++pairHolders <= 2, "three tasks hold two permits");
                    await(parts.get(0));
                }
            }
            case JOIN -> await(createTask(parts.get(0)));
            case CATCH -> {
                try {
                    await(parts.get(0));
                } catch (RuntimeException e) {
                    ledger.see(e);
                }
            }
            case SEQUENCE -> {
                for (Coroutine<Integer> part : parts) {
                    await(part);
                }
            }
            case FINALLY -> await(withCleanup(parts.get(0), parts.get(1)));
            case GATHER -> await(gather(parts));
            case SETTLED -> seeAll(await(gatherSettled(parts)));
            case RACE -> await(race(parts));
            case GROUP -> {
                try (var group = TaskGroup.open()) {
                    parts.subList(1, parts.size()).forEach(group::createTask);
                    await(parts.get(0));
                }
            }
            case AS_COMPLETED -> {
                int count = 0;
                for (Integer value : awaitEach(asCompleted(parts))) {
                    await(sleepMs(plan.ms()));
                    if (++count == 2) {
                        break;
                    }
                }
            }
        }
        return done();
    }

    /** The cleanup may replace what the work threw, as in any Java code, so that counts as seen. */
    @Async
    private Coroutine<Void> withCleanup(Coroutine<Integer> work, Coroutine<Integer> cleanup) {
        try {
            await(work);
            return done();
        } catch (RuntimeException | CancelledError thrown) {
            ledger.see(thrown);
            throw thrown;
        } finally {
            await(cleanup);
        }
    }

    private interface Release extends AutoCloseable {
        @Override
        void close();
    }
}
