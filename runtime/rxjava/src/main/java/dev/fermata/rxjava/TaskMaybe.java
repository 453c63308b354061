package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeEmitter;
import io.reactivex.rxjava3.core.MaybeObserver;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** As a {@link TaskSingle}, but empty for null. */
final class TaskMaybe<T> extends Maybe<T> {
    private final Callable<Coroutine<T>> body;
    private final Maybe<T> hooked;

    TaskMaybe(Callable<Coroutine<T>> body) {
        this.body = body;
        hooked = create(out -> Run.start(body, out::setCancellable, value -> send(out, value), out::tryOnError));
    }

    private static <T> void send(MaybeEmitter<T> out, @Nullable T value) {
        if (value == null) {
            out.onComplete();
        } else {
            out.onSuccess(value);
        }
    }

    Coroutine<T> call() {
        return Adapters.call(body, dropped -> {});
    }

    @Override
    protected void subscribeActual(MaybeObserver<? super T> observer) {
        hooked.subscribe(observer);
    }
}
