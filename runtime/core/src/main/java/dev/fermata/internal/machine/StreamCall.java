package dev.fermata.internal.machine;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.BodyCall;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The items of an adapted method. For {@code awaitEach}, its body is a generator with a context of its own. A cancel ends a
 * generator, where {@code iterate} must survive one, so code that calls {@code next()} first gets a subscription instead.
 */
public final class StreamCall<T> extends LoopIterator<T> {
    private final Callable<AsyncIterator<T>> body;
    private final AsyncIterator<T> subscription;

    private boolean isSubscribed;

    /** Null unless the body has been called. */
    private @Nullable AsyncIterator<T> generator;

    private @Nullable Locals bodysContext;

    public StreamCall(Callable<AsyncIterator<T>> body, AsyncIterator<T> subscription) {
        this.body = body;
        this.subscription = subscription;
    }

    @Override
    public Coroutine<Optional<T>> next() {
        isSubscribed = generator == null;
        return nextInLoop();
    }

    @Override
    public Coroutine<Optional<T>> nextInLoop() {
        return isSubscribed ? subscription.next() : new InBody<>(this::pull, true);
    }

    @Override
    public Coroutine<Void> stop() {
        AsyncIterator<T> started = generator;
        if (started == null) {
            isSubscribed = true;
            return subscription.stop();
        }
        return new InBody<>(
                () -> {
                    Locals.switchTo(Fibers.current(), bodysContext);
                    return started.stop();
                },
                false);
    }

    /**
     * For a generator that returns this and keeps the body's context apart itself: what hands out the items in its place. A
     * cancel that is due strikes before a body starts, which the usual way sees to.
     */
    public AsyncIterator<T> takeOver() throws Exception {
        return isSubscribed || generator != null || Fibers.isCancelDue(Fibers.current()) ? this : body.call();
    }

    private Coroutine<Optional<T>> pull() throws Exception {
        Fiber consumer = Fibers.current();
        if (generator == null) {
            generator = Generator.withOwnContext(body.call());
        } else {
            Locals.switchTo(consumer, bodysContext);
        }
        return Scheduler.of(consumer).spend(1) ? afterOtherTasks(generator) : generator.next();
    }

    @Async
    private Coroutine<Optional<T>> afterOtherTasks(AsyncIterator<T> items) {
        await(sleep(0));
        return items.next();
    }

    private final class InBody<R extends @Nullable Object> extends BodyCall<R> {
        private final boolean startsWork;

        InBody(Callable<Coroutine<R>> call, boolean startsWork) {
            super(call, unwanted -> {});
            this.startsWork = startsWork;
        }

        @Override
        protected boolean startsWork() {
            return startsWork;
        }

        @Override
        protected void bodyEnded(Fiber fiber) {
            bodysContext = Locals.capture(fiber);
        }
    }
}
