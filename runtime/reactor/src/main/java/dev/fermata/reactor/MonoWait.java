package dev.fermata.reactor;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Await;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One await of a Mono. As with {@code block()}, the first value or failure decides, and what breaks the protocol
 * after that goes to Reactor's hooks.
 */
final class MonoWait<T> extends Await<Mono<T>, T> implements CoreSubscriber<T> {

    /** Made when it is first asked for, which many Monos never do. */
    private @Nullable Context context;

    // Guarded by the lock, but for the task's own thread inside subscribe.
    private @Nullable Subscription subscription;
    private boolean isCancelled;

    // Signals come one at a time.
    private boolean isDecided;
    private boolean brokeProtocol;

    /** Whether it has completed inside {@code subscribe} with no value. A failure that follows there still counts. */
    private boolean seemsEmpty;

    /** Returns a coroutine that calls the Mono's body, or else subscribes, when it is awaited. */
    static <T> Coroutine<T> later(Mono<T> mono) {
        return mono instanceof TaskMono<T> own ? own.call() : later(mono, MonoWait::new);
    }

    /** As {@link #later}, for a caller that awaits the result at once. */
    static <T> Coroutine<T> start(Mono<T> mono) {
        return mono instanceof TaskMono<T> own ? own.call() : new MonoWait<T>().now(mono);
    }

    /** Reactor marks a Mono that needs no subscription as a Callable, and flatMap takes the same short cut. */
    static <T> Coroutine<T> call(Callable<?> ready) {
        try {
            return Asyncio.result(nullIfEmpty(ready.call()));
        } catch (Throwable thrown) {
            Throwable failure = Exceptions.unwrap(thrown);
            // Unlike failed(), this adds the awaiting callers to the stack trace.
            return Adapters.listen(ready, waiting -> waiting.fail(failure));
        }
    }

    /** Reactor's type parameters exclude null, though the await of an empty Mono returns it. */
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    private static <T> T nullIfEmpty(@Nullable Object value) {
        return (T) value;
    }

    @Override
    protected void subscribe(Mono<T> mono) {
        if (TaskContext.capturesThreadLocals()) {
            context = TaskContext.of(asParent(), true);
        }
        try {
            // Only this overload applies Reactor's hooks.
            mono.subscribe((Subscriber<T>) this);
        } catch (Throwable fatal) {
            stop();
            throw fatal;
        }
        if (seemsEmpty) {
            resume(nullIfEmpty(null));
        }
    }

    @Override
    public Context currentContext() {
        Context made = context;
        if (made == null) {
            made = TaskContext.of(asParent(), false);
            context = made;
        }
        return made;
    }

    @Override
    public void onSubscribe(Subscription given) {
        if (isSubscribing() ? keep(given) : keepSafely(given)) {
            given.request(Long.MAX_VALUE);
        } else {
            given.cancel();
        }
    }

    private boolean keep(Subscription given) {
        if (subscription != null || isCancelled) {
            return false;
        }
        subscription = given;
        return true;
    }

    private synchronized boolean keepSafely(Subscription given) {
        return keep(given);
    }

    @Override
    protected void stop() {
        Subscription current;
        synchronized (this) {
            current = isCancelled ? null : subscription;
            isCancelled = true;
        }
        if (current != null) {
            current.cancel();
        }
    }

    @Override
    protected void discard(@Nullable T unwanted) {
        if (unwanted != null) {
            Unwanted.value(unwanted, currentContext());
        }
    }

    @Override
    public void onNext(@Nullable T item) {
        if (item == null) {
            breach(new NullPointerException("The awaited Mono emitted null. One with no value must only complete."));
        } else if (isDecided) {
            discard(item);
            breach(new IllegalStateException("The awaited Mono emitted a second value, or one after its end. To read"
                    + " several, use iterate(publisher)."));
        } else {
            isDecided = true;
            resume(item);
        }
    }

    @Override
    public void onError(@Nullable Throwable thrown) {
        if (thrown == null) {
            breach(new NullPointerException("The awaited Mono failed with null in place of an exception."));
            return;
        }
        isDecided = true;
        if (!fail(Exceptions.unwrap(thrown))) {
            Unwanted.failure(thrown, currentContext());
        }
    }

    @Override
    public void onComplete() {
        if (isDecided) {
            return;
        }
        isDecided = true;
        if (isSubscribing()) {
            seemsEmpty = true;
        } else {
            resume(nullIfEmpty(null));
        }
    }

    private void breach(RuntimeException breach) {
        if (!brokeProtocol) {
            brokeProtocol = true;
            stop();
            onError(breach);
        }
    }
}
