package dev.fermata.test.bugs;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.ArrayList;
import java.util.List;

/** Bugs that need a cancel at one await out of many. */
public final class CancelBugs extends Bugs {
    private int here = 1;
    private int there;

    private Coroutine<?> cancelAnywhereIn(Coroutine<Void> work) {
        return world.cancelAnywhere(after(turns(9), after(work, turns(5))));
    }

    @Async
    public Coroutine<Void> leakedPermit() {
        AsyncSemaphore slots = new AsyncSemaphore(1);
        await(cancelAnywhereIn(async(() -> {
            Permit slot = await(slots.acquire());
            await(turns(fixed ? 0 : 1));
            try (slot) {
                await(turns(3));
            }
        })));
        check(slots.available() == 1, "a slot is gone");
        return done();
    }

    @Async
    public Coroutine<Void> halfATransfer() {
        Coroutine<Void> transfer = async(() -> {
            here--;
            await(sleepMs(1));
            there++;
        });
        await(cancelAnywhereIn(fixed ? shield(transfer) : transfer));
        await(sleepMs(5));
        check(here + there == 1, "money is gone");
        return done();
    }

    @Async
    public Coroutine<Void> orphanedHeartbeat() {
        List<Task<Void>> started = new ArrayList<>();
        await(cancelAnywhereIn(async(() -> {
            started.add(createTask(sleep(60)));
            try {
                await(turns(1));
                started.get(0).cancel();
            } finally {
                if (fixed) {
                    started.get(0).cancel();
                }
            }
        })));
        await(sleepMs(1));
        check(started.stream().allMatch(Task::isDone), "the heartbeat goes on");
        return done();
    }

    /** Only a cancel that overtakes the value loses it. */
    @Async
    public Coroutine<Void> valueOvertaken() {
        await(cancelAnywhereIn(async(() -> {
            await(suspend((Continuation<Integer> waiting) -> {
                Task<Void> lending = createTask(after(sleepMs(1), async(() -> {
                    here--;
                    waiting.resume(1);
                })));
                waiting.onCancel(lending::cancel);
                waiting.onDiscard(unwanted -> here += fixed ? 1 : 0);
            }));
            here++;
        })));
        await(sleepMs(5));
        check(here == 1, "a connection is gone");
        return done();
    }

    @Async
    public Coroutine<Void> cleanupOutsideFinally() {
        await(cancelAnywhereIn(async(() -> {
            there++;
            try {
                await(turns(3));
            } finally {
                if (fixed) {
                    await(turns(1));
                    there--;
                }
            }
            if (!fixed) {
                await(turns(1));
                there--;
            }
        })));
        check(there == 0, "still counted as open");
        return done();
    }

    /** Those who share the first caller's work wait for ever. */
    @Async
    public Coroutine<Void> sharedWorkNeverCompleted() {
        List<Promise<Integer>> inFlight = new ArrayList<>();
        await(cancelAnywhereIn(async(() -> {
            inFlight.add(new Promise<>());
            try {
                await(turns(1));
                inFlight.get(0).complete(1);
            } finally {
                if (fixed) {
                    inFlight.clear();
                }
            }
        })));
        await(gather(inFlight));
        return done();
    }
}
