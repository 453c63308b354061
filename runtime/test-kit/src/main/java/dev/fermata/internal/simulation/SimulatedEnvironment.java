package dev.fermata.internal.simulation;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.ContinuedCallback;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.simulation.net.MemoryNetwork;
import dev.fermata.internal.takeover.Takeover;
import dev.fermata.internal.takeover.TestEnvironment;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The world of one run. Its seed decides when a call on another thread runs, and whether an answer that is ready comes late. */
final class SimulatedEnvironment extends TestEnvironment {
    private final Answers answers;
    private final MemoryNetwork network;
    private final Executor threads;

    SimulatedEnvironment(Takeover takeover, Answers answers, MemoryNetwork network, Executor threads) {
        super(takeover);
        this.answers = answers;
        this.network = network;
        this.threads = threads;
    }

    @Override
    public boolean isSimulated() {
        return true;
    }

    @Override
    public Executor executor(Executor real) {
        return threads;
    }

    @Override
    public Runnable callback(Runnable callback) {
        return network.bind(callback);
    }

    @Override
    public boolean delaysAnswer() {
        return answers.delaysNext();
    }

    @Override
    public boolean deliversLater(Runnable delivery) {
        boolean isLate = answers.delaysNext();
        if (isLate) {
            answers.add(delivery);
        }
        return isLate;
    }

    @Override
    public Frame body(Frame body, Consumer<?> onDiscard) {
        return asIfRemote(Unchecked.<Coroutine<Object>>cast(body), Unchecked.cast(onDiscard));
    }

    /** A body that has awaited nothing may be a fake, so its outcome is as any other answer that is ready. */
    @Async
    private Coroutine<Object> asIfRemote(Coroutine<Object> work, Consumer<Object> onDiscard) {
        Fiber fiber = Fibers.current();
        long before = progress(fiber);
        Consumer<Continuation<Object>> answer;
        try {
            Object value = await(work);
            if (progress(fiber) != before) {
                return result(value);
            }
            answer = waiting -> waiting.resume(value);
        } catch (Exception failure) {
            if (progress(fiber) != before) {
                throw failure;
            }
            answer = waiting -> waiting.fail(failure);
        }
        return new ContinuedCallback<Object>(fiber, false, "an answer", onDiscard).start(answer);
    }

    private long progress(Fiber fiber) {
        return Scheduler.of(fiber).jobsRun() + answers.asked();
    }
}
