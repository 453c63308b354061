package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableObserver;
import java.util.concurrent.Callable;

/** As a {@link TaskSingle}, with no value. */
final class TaskCompletable extends Completable {
    private final Callable<Coroutine<Void>> body;
    private final Completable hooked;

    TaskCompletable(Callable<Coroutine<Void>> body) {
        this.body = body;
        hooked = create(out -> Run.start(body, out::setCancellable, nothing -> out.onComplete(), out::tryOnError));
    }

    Coroutine<Void> call() {
        return Adapters.call(body, nothing -> {});
    }

    @Override
    protected void subscribeActual(CompletableObserver observer) {
        hooked.subscribe(observer);
    }
}
