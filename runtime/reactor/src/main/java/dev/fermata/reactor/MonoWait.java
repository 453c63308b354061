package dev.fermata.reactor;

import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One await of a Mono. It ends at the terminal signal, not at the value, so that it sees a Mono that breaks the protocol.
 *
 * <p>The Mono's signals come one at a time, but race with the task. Each side writes its fields and then sets a bit of
 * {@link #events}, and whichever is second acts.
 */
final class MonoWait<T> implements CoreSubscriber<T>, Consumer<Continuation<T>> {
    private static final int SUBSCRIBED = 1;
    private static final int HAS_VALUE = 2;
    private static final int ENDED = 4;
    private static final int WAITING = 8;
    private static final int CANCELLED = 16;

    @SuppressWarnings("rawtypes")
    private static final AtomicIntegerFieldUpdater<MonoWait> EVENTS =
            AtomicIntegerFieldUpdater.newUpdater(MonoWait.class, "events");

    private final Context context = TaskContext.get();
    private volatile int events;
    private @Nullable Subscription subscription;
    private @Nullable T value;
    private @Nullable Throwable failure;
    private @Nullable Continuation<T> waiter;

    /** The task's thread while it is inside {@code subscribe}, where it can't have seen the outcome yet. */
    private @Nullable Thread subscriber = Thread.currentThread();

    private boolean brokeProtocol;

    private MonoWait() {}

    /** Subscribes, and returns what the running task must await next. */
    static <T> Coroutine<T> start(Mono<T> mono) {
        if (mono instanceof Callable<?> ready) {
            return call(ready);
        }
        MonoWait<T> wait = subscribeTo(mono);
        return wait.has(ENDED) && wait.failure == null
                ? Asyncio.result(nullIfEmpty(wait.value))
                : Asyncio.suspend(wait);
    }

    /** Reactor marks a Mono that needs no subscription as a Callable, and flatMap takes the same short cut. */
    private static <T> Coroutine<T> call(Callable<?> ready) {
        try {
            return Asyncio.result(nullIfEmpty(ready.call()));
        } catch (Throwable thrown) {
            Throwable failure = Exceptions.unwrap(thrown);
            // Unlike failed(), this adds the awaiting callers to the stack trace.
            return Asyncio.suspend(waiting -> waiting.fail(failure));
        }
    }

    /** Reactor's type parameters exclude null, though the await of an empty Mono returns it. */
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    private static <T> T nullIfEmpty(@Nullable Object value) {
        return (T) value;
    }

    static <T> MonoWait<T> subscribeTo(Mono<T> mono) {
        MonoWait<T> wait = new MonoWait<>();
        try {
            // Only this overload applies Reactor's hooks.
            mono.subscribe((Subscriber<T>) wait);
        } catch (Throwable fatal) {
            wait.abandon();
            throw fatal;
        } finally {
            wait.subscriber = null;
        }
        return wait;
    }

    @Override
    public void accept(Continuation<T> waiting) {
        waiter = waiting;
        waiting.onCancel(this::cancel);
        waiting.onDiscard(this::discard);
        if ((note(WAITING) & ENDED) != 0) {
            deliver();
        }
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription given) {
        if (subscription != null) {
            given.cancel();
            return;
        }
        subscription = given;
        if ((note(SUBSCRIBED) & CANCELLED) != 0) {
            given.cancel();
        } else {
            given.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(@Nullable T item) {
        if (item == null) {
            breach(new NullPointerException("The awaited Mono emitted null. One with no value must only complete."));
        } else if (has(HAS_VALUE | ENDED)) {
            discard(item);
            breach(new IllegalStateException("The awaited Mono emitted a second value, or one after its end. To read"
                    + " several, use iterate(publisher)."));
        } else {
            value = item;
            if ((note(HAS_VALUE) & CANCELLED) != 0) {
                discard(item);
            }
        }
    }

    @Override
    public void onError(@Nullable Throwable thrown) {
        if (thrown == null) {
            breach(new NullPointerException("The awaited Mono failed with null in place of an exception."));
        } else if (brokeProtocol) {
            Unwanted.failure(thrown, context);
        } else if (has(ENDED)) {
            breach(new IllegalStateException("The awaited Mono failed after its end. It may end only once.", thrown));
        } else {
            end(Exceptions.unwrap(thrown));
        }
    }

    @Override
    public void onComplete() {
        if (has(ENDED)) {
            breach(new IllegalStateException("The awaited Mono completed after its end. It may end only once."));
        } else {
            end(null);
        }
    }

    /** Fails the await with the first breach of the protocol, unless it is too late for that. */
    private void breach(RuntimeException breach) {
        if (brokeProtocol) {
            return;
        }
        brokeProtocol = true;
        if (!has(ENDED)) {
            if (subscription != null) {
                subscription.cancel();
            }
            end(breach);
        } else if (Thread.currentThread().equals(subscriber)) {
            if (failure != null) {
                breach.addSuppressed(failure);
            }
            failure = breach;
        } else {
            Unwanted.failure(breach, context);
        }
    }

    private void end(@Nullable Throwable thrown) {
        failure = thrown;
        int before = note(ENDED);
        if ((before & CANCELLED) != 0) {
            if (thrown != null) {
                Unwanted.failure(thrown, context);
            }
        } else if ((before & WAITING) != 0) {
            deliver();
        }
    }

    private void deliver() {
        Continuation<T> waiting = requireNonNull(waiter);
        Throwable thrown = failure;
        if (thrown == null) {
            waiting.resume(nullIfEmpty(value));
            return;
        }
        discard(value);
        if (!waiting.fail(thrown)) {
            Unwanted.failure(thrown, context);
        }
    }

    private void cancel() {
        int before = note(CANCELLED);
        // After the end, the continuation refuses the outcome and discards the value.
        if ((before & ENDED) == 0) {
            stop(before);
        }
    }

    /** For when no continuation will ever come. */
    private void abandon() {
        stop(note(CANCELLED));
    }

    private void stop(int before) {
        if ((before & HAS_VALUE) != 0) {
            discard(value);
        }
        if ((before & SUBSCRIBED) != 0) {
            requireNonNull(subscription).cancel();
        }
    }

    private void discard(@Nullable T unwanted) {
        Unwanted.value(unwanted, context);
    }

    private boolean has(int anyOf) {
        return (events & anyOf) != 0;
    }

    /** Returns the events that came before it. */
    private int note(int event) {
        int before;
        do {
            before = events;
        } while (!EVENTS.compareAndSet(this, before, before | event));
        return before;
    }
}
