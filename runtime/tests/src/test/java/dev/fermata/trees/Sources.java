package dev.fermata.trees;

import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.sync.Permit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Makes values, permits and items, and leads them through the combinators to a receiver. */
@SuppressWarnings({"try", "UnusedVariable"}) // Resources are not named in their blocks.
final class Sources {
    private final Ledger ledger;
    private final World world;
    private final Disturber disturber;
    private final Caller caller;
    private final Shared shared;
    private final Adapted adapted;

    Sources(Ledger ledger, World world, Disturber disturber, Caller caller, Shared shared, Adapted adapted) {
        this.adapted = adapted;
        this.ledger = ledger;
        this.world = world;
        this.disturber = disturber;
        this.caller = caller;
        this.shared = shared;
    }

    @Async
    Coroutine<Void> receive(Plan source) {
        accept(await(patiently(source)));
        return done();
    }

    /** Leaves after two values. */
    @Async
    Coroutine<Void> receiveEach(Plan plan) {
        int count = 0;
        for (Object value : awaitEach(completions(plan))) {
            accept(value);
            disturber.step();
            if (++count == 2) {
                break;
            }
            await(world.pause(plan.ms()));
        }
        return done();
    }

    @Async
    Coroutine<Void> receiveEachWithDeadline(Plan plan) {
        AsyncIterator<Object> values = completions(plan);
        try (AsyncCloseable stopper = failure -> values.stop()) {
            for (int i = 0; i < 2; i++) {
                accept(await(world.within(plan.ms(), values.next())));
            }
        }
        return done();
    }

    /** A plain await closes nothing, except as a resource. */
    @Async
    Coroutine<Void> useStageAsResource(int ms) {
        CompletableFuture<Token> stage = new CompletableFuture<>();
        world.later(ms, () -> {
            if (!stage.isCancelled()) {
                complete(stage);
                disturber.stepOutside();
            }
        });
        try (Token resource = await(stage)) {
            disturber.step();
        }
        return done();
    }

    private AsyncIterator<Object> completions(Plan plan) {
        return asCompleted(plan.parts().stream().map(this::patiently).toList());
    }

    private Coroutine<?> patiently(Plan source) {
        return source.contains(Kind.LOCK, Kind.PERMIT, Kind.ITEM, Kind.NEXT_ITEM)
                ? world.within(World.PATIENCE_MS, open(source))
                : open(source);
    }

    private Coroutine<?> open(Plan source) {
        int ms = source.ms();
        return switch (source.kind()) {
            case RESUME_NOW -> calling(Callback::resume);
            case RESUME_LATER -> calling(callback -> later(ms, callback::resume));
            case RESUME_TWICE -> calling(callback -> answerThenResume(ms, callback::resume, callback));
            case FAIL_THEN_RESUME -> calling(callback -> answerThenResume(ms, callback::fail, callback));
            case STAGE -> Asyncio.from(stage(ms), Token::close);
            case MONO_CALLED, MONO_BEHIND_OPERATORS -> adapted.token(source);
            case MARKED -> Asyncio.from(produce(ms), Token::close);
            case MARKED_STUBBORN -> Asyncio.from(produceStubbornly(ms), Token::close);
            case LOCK -> shared.lock().acquire();
            case PERMIT -> shared.pair().acquire();
            case ITEM -> shared.items().lend();
            case NEXT_ITEM -> shared.items().lendNext();
            case BROKEN -> failAfter(ms);
            case VIA_RACE -> race(openParts(source));
            case VIA_GATHER -> gather(openParts(source));
            case VIA_SETTLED -> gatherSettled(openParts(source));
            case VIA_WAIT_FOR -> world.within(ms, open(source.parts().get(0)));
            case VIA_SHIELD -> shield(open(source.parts().get(0)));
            case VIA_MARKED_CODE -> Asyncio.from(relay(source.parts().get(0)), this::accept);
            default -> throw new IllegalArgumentException("Not a source: " + source);
        };
    }

    private List<Coroutine<?>> openParts(Plan source) {
        return source.parts().stream().<Coroutine<?>>map(this::open).toList();
    }

    private void accept(Object value) {
        if (value instanceof Token token) {
            token.receive();
        } else if (value instanceof Permit permit) {
            permit.close();
        } else if (value instanceof Items.Item item) {
            shared.items().receive(item);
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(this::accept);
        } else if (value instanceof Outcome.Success<?> success) {
            accept(success.value());
        } else if (value instanceof Outcome.Failure<?> failure) {
            ledger.see(failure.exception());
        } else {
            ((List<?>) value).forEach(this::accept);
        }
    }

    private Coroutine<Token> calling(Consumer<Callback> api) {
        return suspend(continuation -> {
            Callback callback = new Callback(ledger, caller, continuation);
            api.accept(callback);
            disturber.step();
            callback.startReturns();
        });
    }

    private void answerThenResume(int ms, Runnable answer, Callback callback) {
        if (ms == 0) {
            answer.run();
        } else {
            later(ms - 1, answer);
        }
        later(Math.min(ms, 2), callback::resume);
    }

    private void later(int ms, Runnable answer) {
        world.later(ms, () -> {
            answer.run();
            disturber.stepOutside();
        });
    }

    private CompletableFuture<Token> stage(int ms) {
        CompletableFuture<Token> stage = new CompletableFuture<>();
        if (ms == 0) {
            complete(stage);
        } else {
            later(ms - 1, () -> complete(stage));
        }
        return stage;
    }

    private void complete(CompletableFuture<Token> stage) {
        Token token = new Token(ledger);
        ledger.check(caller.call(() -> stage.complete(token)), "from(stage, onDiscard) cancelled its stage");
    }

    @Async
    private Coroutine<Token> produce(int ms) {
        if (ms > 0) {
            await(world.pause(ms - 1));
        }
        disturber.step();
        return result(new Token(ledger));
    }

    @Async
    @SuppressWarnings("swallowed-cancellation")
    private Coroutine<Token> produceStubbornly(int ms) {
        try {
            await(world.pause(ms));
        } catch (CancelledError swallowed) {
            ledger.see(swallowed);
        }
        return produce(ms % 2);
    }

    @Async
    private Coroutine<Token> failAfter(int ms) {
        await(world.pause(ms));
        throw ledger.raise();
    }

    /** The source is opened inside, since nothing can discard for code that never starts. */
    @Async
    private Coroutine<Object> relay(Plan source) {
        Object value = await(open(source));
        return result(value);
    }
}
