package dev.fermata.trees;

import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.waitAll;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.reactor.ReactorAsync;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs a plan as a user's async code. */
@SuppressWarnings({"try", "UnusedVariable"}) // Scopes are not named in their blocks.
final class Work {
    private final Ledger ledger;
    private final World world;
    private final Disturber disturber;
    private final Shared shared;
    private final Adapted adapted;
    private final Sources sources;
    private final Wakeups wakeups;
    private final Cleanups cleanups;
    private final Generators generators;

    Work(Ledger ledger, World world, Disturber disturber, Caller caller, Shared shared) {
        this.ledger = ledger;
        this.world = world;
        this.disturber = disturber;
        this.shared = shared;
        adapted = new Adapted(ledger, world, disturber, caller);
        sources = new Sources(ledger, world, disturber, caller, shared, adapted);
        wakeups = new Wakeups(ledger, world);
        cleanups = new Cleanups(ledger);
        generators = new Generators(ledger, world, cleanups);
    }

    /** Gives a value only because {@code asCompleted} needs one. */
    @Async
    Coroutine<Integer> visit(Plan plan, Ledger.Visit parent, boolean isCleanup) {
        Ledger.Visit visit = ledger.new Visit(parent);
        if (isCleanup) {
            // The first cancel waits for it.
            visit.ofParts = visit.request.reachedLater();
        }
        try {
            step(visit);
            await(perform(plan, visit));
            step(visit);
            return result(0);
        } finally {
            visit.leave();
        }
    }

    private void step(Ledger.Visit visit) {
        ledger.check(Request.CURRENT.get() == visit.request.name(), "a step saw another's context");
        disturber.step();
    }

    @Async
    private Coroutine<Void> promptly(Ledger.Visit visit, Coroutine<?> wait) {
        boolean isCleanup = visit.ofParts.isCancelled().getAsBoolean();
        await(wait);
        ledger.check(
                isCleanup || !visit.ofParts.isCancelled().getAsBoolean(), "a step followed a cancel that had returned");
        return done();
    }

    private Coroutine<?> perform(Plan plan, Ledger.Visit visit) {
        int ms = plan.ms();
        if (!plan.parts().isEmpty() && plan.kind().cancels()) {
            visit.cancellers++;
        }
        if (plan.kind() == Kind.GROUP || plan.kind() == Kind.AS_COMPLETED) {
            visit.ofParts = visit.request.reachedLater();
        }
        List<Coroutine<Integer>> parts = plan.kind().roleOfParts == Kind.Role.WORK
                ? IntStream.range(0, plan.parts().size())
                        .mapToObj(i ->
                                visit(plan.parts().get(i), visit, plan.kind().isCleanup(i)))
                        .toList()
                : List.of();
        return switch (plan.kind()) {
            case SLEEP -> promptly(visit, world.pause(ms));
            case AWAIT_MONO -> promptly(visit, ReactorAsync.from(adapted.reply(ms)));
            case CALLED -> adapted.called(plan, visit, parts.get(0));
            case BEHIND_OPERATORS -> adapted.behindOperators(plan, visit, parts.get(0));
            case SUBSCRIBED -> adapted.subscribed(plan, visit, parts.get(0));
            case FAIL -> failAfter(ms);
            case PUT -> world.within(ms, shared.items().put());
            case TAKE -> world.within(ms, shared.items().take());
            case DRAIN -> after(ms, shared.items()::drain);
            case CLOSE_QUEUE -> after(ms, shared.items()::close);
            case WAKE_BY_CONTINUATION -> wakeups.byContinuation(plan);
            case WAKE_BY_STAGE -> wakeups.byStage(plan);
            case CALL_FUTURE_METHOD -> after(0, () -> wakeups.callFutureMethod(plan));
            case STAGE_AS_RESOURCE -> sources.useStageAsResource(ms);
            case TIDY -> cleanups.tidy(world, ms, visit.cancellers + disturber.cancels(), disturber::step);
            case IGNORE_FUTURE ->
                after(ms, () -> {
                    var unused = failingFuture();
                });
            case IGNORE_DONE -> waitAll(List.of(createTask(Asyncio.from(failingFuture()))));
            case ABANDON_GENERATOR -> generators.abandon();
            case WAIT_FOR -> world.within(ms, parts.get(0));
            case TIMEOUT -> withTimeout(ms, parts.get(0));
            case LOCKED -> shared.lock().holdDuring(world, parts.get(0));
            case LIMITED -> shared.pair().holdDuring(world, parts.get(0));
            case JOIN -> join(parts.get(0));
            case CATCH -> catching(parts.get(0));
            case SEQUENCE -> inSequence(parts);
            case GATHER -> gather(parts);
            case SETTLED -> settle(parts);
            case RACE -> race(parts);
            case GROUP -> inGroup(parts);
            case AS_COMPLETED -> firstTwo(ms, parts);
            case FINALLY -> cleanups.withFinally(parts.get(0), parts.get(1));
            case RESOURCE -> cleanups.withResource(parts.get(0), parts.get(1));
            case GENERATE_WITH_DEADLINE ->
                generators.consumeWithDeadline(ms, generators.generate(visit, parts.get(0), parts.get(1)));
            case GENERATE ->
                generators.consume(plan, generators.generate(visit, parts.get(0), parts.get(1)), parts.get(2));
            case RECEIVE -> sources.receive(plan.parts().get(0));
            case RECEIVE_EACH -> sources.receiveEach(plan);
            case RECEIVE_EACH_WITH_DEADLINE -> sources.receiveEachWithDeadline(plan);
            default -> throw new IllegalArgumentException("Not work: " + plan);
        };
    }

    @Async
    private Coroutine<Void> after(int ms, Runnable action) {
        await(world.pause(ms));
        action.run();
        return done();
    }

    @Async
    private CompletableFuture<Void> failingFuture() {
        throw ledger.raise();
    }

    @Async
    private Coroutine<Void> failAfter(int ms) {
        await(world.pause(ms));
        throw ledger.raise();
    }

    @Async
    private Coroutine<Integer> withTimeout(int ms, Coroutine<Integer> part) {
        try (var deadline = Timeout.after(world.deadline(ms))) {
            return part;
        }
    }

    @Async
    private static Coroutine<Integer> join(Coroutine<Integer> part) {
        return result(await(createTask(part)));
    }

    @Async
    private Coroutine<Void> catching(Coroutine<Integer> part) {
        try {
            await(part);
        } catch (RuntimeException e) {
            ledger.see(e);
        }
        return done();
    }

    @Async
    private static Coroutine<Void> inSequence(List<Coroutine<Integer>> parts) {
        for (Coroutine<Integer> part : parts) {
            await(part);
        }
        return done();
    }

    @Async
    private Coroutine<Void> settle(List<Coroutine<Integer>> parts) {
        ledger.seeFailures(await(gatherSettled(parts)));
        return done();
    }

    @Async
    private static Coroutine<Void> inGroup(List<Coroutine<Integer>> parts) {
        try (var group = TaskGroup.open()) {
            parts.subList(1, parts.size()).forEach(group::createTask);
            await(parts.get(0));
        }
        return done();
    }

    @Async
    private Coroutine<Void> firstTwo(int ms, List<Coroutine<Integer>> parts) {
        int count = 0;
        for (Integer value : awaitEach(asCompleted(parts))) {
            await(world.pause(ms));
            if (++count == 2) {
                break;
            }
        }
        return done();
    }
}
