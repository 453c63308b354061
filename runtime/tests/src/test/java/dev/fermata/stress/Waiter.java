package dev.fermata.stress;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.Awaitable;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A task that awaits one value, and a record of where the values went. */
final class Waiter {
    final Queue<String> received = new ConcurrentLinkedQueue<>();
    final Queue<Throwable> caught = new ConcurrentLinkedQueue<>();
    final AtomicInteger cancels = new AtomicInteger();
    Future<Void> task;

    private final Round round;
    private final Queue<String> discarded = new ConcurrentLinkedQueue<>();
    private final Set<Thread> givers = Collections.synchronizedSet(new HashSet<>());

    Waiter(Round round) {
        this.round = round;
    }

    void submit(Awaitable<String> source) {
        task = round.loop.submit(receive(source));
    }

    /** Returns once the task is waiting. */
    void start(Awaitable<String> source) {
        submit(source);
        round.flush();
    }

    Continuation<String> suspendOnLoop() {
        CompletableFuture<Continuation<String>> published = new CompletableFuture<>();
        Coroutine<String> source = suspend(continuation -> {
            continuation.onDiscard(this::discard);
            continuation.onCancel(() -> {
                round.check(round.isOnLoopThread(), "onCancel ran off the loop");
                cancels.incrementAndGet();
            });
            published.complete(continuation);
        });
        submit(source);
        return Round.get(published);
    }

    /** Makes a call that gives a value, which may be discarded inside it if the loop has ended. */
    boolean handOver(BooleanSupplier call) {
        givers.add(Thread.currentThread());
        try {
            return call.getAsBoolean();
        } finally {
            givers.remove(Thread.currentThread());
        }
    }

    void discard(String value) {
        if (!round.isOnLoopThread()) {
            round.check(givers.contains(Thread.currentThread()), "onDiscard ran on a third thread");
            round.check(round.isShuttingDown(), "onDiscard ran off a live loop");
        }
        discarded.add(value);
    }

    List<String> receivedOrDiscarded() {
        return Stream.concat(received.stream(), discarded.stream()).toList();
    }

    @Async
    private Coroutine<Void> receive(Awaitable<String> source) {
        try {
            received.add(await(source));
        } catch (RuntimeException failure) {
            caught.add(failure);
        }
        round.check(round.isOnLoopThread(), "a task resumed off the loop");
        return done();
    }
}
