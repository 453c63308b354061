package dev.fermata.test.bugs;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncEvent;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Bugs that the usual order of turns hides. */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
public final class OrderBugs extends Bugs {
    private final AsyncLock lock = new AsyncLock();
    private final List<String> log = new ArrayList<>();
    private int value;
    private Integer cached;

    @Async
    private Coroutine<Void> deposit() {
        int before = value;
        await(sleepMs(10));
        value = before + 1;
        return done();
    }

    @Async
    public Coroutine<Void> lostUpdate() {
        await(gather(guarded(lock, deposit()), after(sleepMs(10), guarded(lock, deposit()))));
        check(value == 2, "a deposit was lost");
        return done();
    }

    @Async
    private Coroutine<Void> connectOnce() {
        if (cached == null) {
            await(turns(2));
            cached = ++value;
        }
        return done();
    }

    @Async
    public Coroutine<Void> checkThenAct() {
        await(gather(guarded(lock, connectOnce()), after(turns(6), guarded(lock, connectOnce()))));
        check(value == 1, "connected twice");
        return done();
    }

    @Async
    private static Coroutine<Void> holdBoth(AsyncLock first, AsyncLock second) {
        try (Permit outer = await(first.acquire())) {
            await(turns(1));
            try (Permit inner = await(second.acquire())) {
                return turns(1);
            }
        }
    }

    public Coroutine<?> lockOrder() {
        AsyncLock other = new AsyncLock();
        return gather(holdBoth(lock, other), after(turns(4), fixed ? holdBoth(lock, other) : holdBoth(other, lock)));
    }

    public Coroutine<?> lostWakeUp() {
        AsyncEvent ready = new AsyncEvent();
        return gather(
                async(() -> {
                    await(turns(2));
                    if (!fixed) {
                        ready.clear();
                    }
                    await(ready.whenSet());
                }),
                after(turns(5), async(() -> ready.set())));
    }

    /** The read, then the write, then the invalidation, and only then the fill. */
    @Async
    public Coroutine<Void> staleCacheFill() {
        await(gather(
                guarded(lock, async(() -> {
                    int read = value;
                    await(turns(1));
                    cached = read;
                })),
                guarded(lock, async(() -> {
                    await(turns(3));
                    value++;
                    await(turns(3));
                    cached = null;
                }))));
        check(cached == null || cached == value, "the cache is stale");
        return done();
    }

    /** The read, another's change, the change back, and then the compare. */
    @Async
    public Coroutine<Void> changedAndChangedBack() {
        await(gather(
                async(() -> {
                    int seen = value;
                    int version = log.size();
                    await(turns(1));
                    boolean unchanged = fixed ? version == log.size() : seen == value;
                    check(!unchanged || version == log.size(), "missed two changes");
                }),
                after(turns(2), async(() -> {
                    for (int next : new int[] {1, 0}) {
                        value = next;
                        log.add("set");
                        await(turns(2));
                    }
                }))));
        return done();
    }

    @Async
    public Coroutine<Void> usedBeforeItsStart() {
        Task<Void> starting = createTask(async(() -> {
            cached = 1;
        }));
        await(fixed ? starting : turns(3));
        check(cached != null, "not started");
        return done();
    }

    /** One task must go without a turn while another has fifteen. */
    @Async
    public Coroutine<Void> starvedFlusher() {
        Task<Void> flushing = createTask(after(turns(1), async(() -> {
            value = 1;
        })));
        await(turns(15));
        await(fixed ? flushing : done());
        check(value == 1, "closed before the flush");
        return done();
    }

    /** A release must fall just between two steps of a task that is far behind. */
    @Async
    public Coroutine<Void> narrowWindowAfterALongLead() {
        cached = 1;
        await(gather(
                guarded(lock, async(() -> {
                    if (cached != null) {
                        await(turns(1));
                        check(cached != null, "used after its release");
                    }
                })),
                after(turns(20), guarded(lock, async(() -> {
                    cached = null;
                })))));
        return done();
    }

    /** A third task takes the item between the signal and the waiter's turn. */
    public Coroutine<?> stolenWakeUp() {
        AsyncEvent stocked = new AsyncEvent();
        return gather(
                async(() -> {
                    await(stocked.whenSet());
                    if (!fixed || value > 0) {
                        check(value-- > 0, "sold what wasn't there");
                    }
                }),
                after(turns(1), async(() -> {
                    value++;
                    stocked.set();
                })),
                after(turns(4), async(() -> {
                    value = Math.max(0, value - 1);
                })));
    }

    public Coroutine<?> changedWhileIterated() {
        Collections.addAll(log, "a", "b");
        return gather(
                async(() -> {
                    for (String listener : fixed ? List.copyOf(log) : log) {
                        await(turns(1));
                    }
                }),
                after(turns(5), async(() -> {
                    log.add("c");
                })));
    }

    @Async
    public Coroutine<Void> blockingCallsOutOfOrder() {
        await(gather(
                guarded(lock, toThread(() -> {
                    log.add("header");
                })),
                after(sleepMs(fixed ? 1 : 0), guarded(lock, toThread(() -> {
                    log.add("body");
                })))));
        check(log.get(0).equals("header"), "the body came first");
        return done();
    }

    /** The deadline ties with the answer, so work that was done is done again. */
    @Async
    public Coroutine<Void> retriedAfterItsEffect() {
        for (int limit = 10; ; limit *= 2) {
            Task<Void> charge = createTask(async(() -> {
                value = fixed ? 1 : value + 1;
                await(sleepMs(10));
            }));
            await(turns(1));
            try {
                await(waitForMs(charge, limit));
                break;
            } catch (TimeoutError e) {
                // Once more.
            }
        }
        check(value == 1, "charged twice");
        return done();
    }

    public Coroutine<?> failureThatNobodyAwaits() {
        Promise<Integer> settings = new Promise<>();
        return gather(async(() -> settings.complete(1)), after(turns(2), async(() -> {
            createTask(async(() -> {
                await(fixed ? settings : result(0));
                check(settings.isDone(), "no settings yet");
            }));
            await(sleepMs(1));
        })));
    }
}
