package dev.fermata.trees;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Methods that return Reactor's types: called, behind operators and a thread, or subscribed to from outside. */
final class Adapted {
    private final Ledger ledger;
    private final World world;
    private final Disturber disturber;
    private final Caller caller;

    Adapted(Ledger ledger, World world, Disturber disturber, Caller caller) {
        this.ledger = ledger;
        this.world = world;
        this.disturber = disturber;
        this.caller = caller;
    }

    /** Runs the root for a subscriber whose hooks go to the ledger. */
    static <T> Coroutine<T> withHooks(Ledger ledger, Coroutine<T> main) {
        return from(mono(() -> main).contextWrite(hooks(ledger)).doOnDiscard(Token.class, Token::close));
    }

    private static Context hooks(Ledger ledger) {
        return Context.of("reactor.onErrorDropped.local", (Consumer<Throwable>) ledger::see);
    }

    /** A value that comes later, perhaps on another thread. */
    Mono<String> reply(int ms) {
        return Mono.create(sink -> asStranger(ms, () -> sink.success("reply")));
    }

    @Async
    Coroutine<Void> called(Plan plan, Ledger.Visit visit, Coroutine<?> part) {
        if (!plan.isOdd()) {
            return from(asMono(visit, part));
        }
        return drain(asFlux(visit, part));
    }

    @Async
    Coroutine<Void> behindOperators(Plan plan, Ledger.Visit visit, Coroutine<?> part) {
        if (!plan.isOdd()) {
            return from(reply(plan.ms()).then(asMono(visit, part)));
        }
        if (!world.keepsOrder()) {
            // The body may run ahead of a reader that has yet to take its item, and only the reader passes a cancel on.
            visit.ofParts = visit.ofParts.reachedLater();
        }
        return drain(reply(plan.ms()).thenMany(asFlux(visit, part)));
    }

    /** The subscription brings a context of its own, so it starts with nothing of this task's. */
    @Async
    Coroutine<Void> subscribed(Plan plan, Ledger.Visit visit, Coroutine<?> part) {
        AtomicBoolean isCancelled = new AtomicBoolean();
        visit.ofParts = new Request(null, isCancelled::get);
        Promise<Void> ended = new Promise<>();
        AtomicReference<Task<?>> body = new AtomicReference<>();
        Coroutine<Void> work = async(() -> {
            body.set(currentTask());
            await(part);
        });
        Disposable subscription = (plan.isOdd() ? asFlux(visit, work).then() : asMono(visit, work))
                .contextWrite(hooks(ledger))
                .doOnDiscard(Token.class, Token::close)
                .doOnTerminate(() -> ended.complete(null))
                .subscribe(null, ledger::see);
        Runnable cancel = () -> {
            subscription.dispose();
            isCancelled.set(true);
        };
        world.later(plan.ms(), () -> {
            onCallersThread(cancel);
            ended.complete(null);
            disturber.stepOutside();
        });
        try {
            await(ended);
        } finally {
            cancel.run();
            await(endOf(body.get()));
        }
        return done();
    }

    /** Nothing ties a request of its own to the node, so that waits for it whatever comes. */
    @Async
    @SuppressWarnings("swallowed-cancellation")
    private Coroutine<Void> endOf(Task<?> body) {
        CancelledError interruption = null;
        while (body != null && !body.isDone()) {
            try {
                await(suspend(waiting -> body.whenDone(waiting::resume)));
            } catch (CancelledError cancel) {
                interruption = cancel;
            }
        }
        if (interruption != null) {
            throw interruption;
        }
        return done();
    }

    Coroutine<Token> token(Plan plan) {
        Mono<Token> token = produce(plan.ms());
        return from(
                plan.kind() == Kind.MONO_CALLED ? token : reply(plan.ms() % 2).then(token));
    }

    @Async
    private Mono<Token> produce(int ms) {
        if (ms > 0) {
            await(world.pause(ms - 1));
        }
        disturber.step();
        return Mono.just(new Token(ledger));
    }

    @Async
    private Mono<Void> asMono(Ledger.Visit visit, Coroutine<?> part) {
        rename(visit);
        await(part);
        return Mono.empty();
    }

    @Async
    private Flux<Integer> asFlux(Ledger.Visit visit, Coroutine<?> part) {
        rename(visit);
        emit(1);
        await(part);
        emit(2);
        return Flux.empty();
    }

    private void rename(Ledger.Visit visit) {
        ledger.check(Request.CURRENT.get() == visit.ofParts.name(), "a body started in another's context");
        visit.ofParts = visit.ofParts.renamed();
    }

    @Async
    private Coroutine<Void> drain(Flux<Integer> items) {
        int count = 0;
        for (int item : awaitEach(iterate(items))) {
            ledger.check(item == ++count, "a stream skipped or repeated an item");
        }
        ledger.check(count == 2, "a stream ended early");
        return done();
    }

    private void asStranger(int ms, Runnable action) {
        world.later(ms, () -> {
            if (!world.isHosted()) {
                Request.CURRENT.set("a stranger");
            }
            onCallersThread(action);
            disturber.stepOutside();
        });
    }

    private void onCallersThread(Runnable action) {
        caller.call(() -> {
            action.run();
            return true;
        });
    }
}
