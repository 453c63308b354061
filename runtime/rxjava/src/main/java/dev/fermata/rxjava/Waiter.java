package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.adapter.Await;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.disposables.SerialDisposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.function.Consumer;

/** One await of a {@code Single}, {@code Maybe} or {@code Completable}. Its signals may come from any thread. */
final class Waiter<T> extends Await<Consumer<Waiter<T>>, T>
        implements SingleObserver<T>, MaybeObserver<T>, CompletableObserver {
    /** It also disposes of a subscription that comes after the cancel. */
    private final SerialDisposable subscription = new SerialDisposable();

    private Waiter() {}

    /** The three types have no {@code subscribe} in common, so the caller supplies that. */
    static <T> Coroutine<T> of(Consumer<Waiter<T>> subscribe) {
        return later(subscribe, Waiter<T>::new);
    }

    @Override
    protected void subscribe(Consumer<Waiter<T>> source) {
        try {
            source.accept(this);
        } catch (Throwable fatal) {
            stop();
            throw fatal;
        }
    }

    @Override
    protected void stop() {
        subscription.dispose();
    }

    /** RxJava has no way to release a value. */
    @Override
    protected void discard(T value) {}

    @Override
    public void onSubscribe(Disposable given) {
        subscription.replace(given);
    }

    @Override
    public void onSuccess(T value) {
        resume(value);
    }

    @Override
    @SuppressWarnings("NullAway") // RxJava's type parameters exclude null, which an await with no value returns.
    public void onComplete() {
        resume(null);
    }

    @Override
    public void onError(Throwable failure) {
        if (!fail(failure)) {
            RxJavaPlugins.onError(failure);
        }
    }
}
