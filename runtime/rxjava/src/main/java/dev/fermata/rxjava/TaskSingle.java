package dev.fermata.rxjava;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.Async;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import java.util.concurrent.Callable;

/** Runs a task for each observer. An await calls the body instead. */
final class TaskSingle<T> extends Single<T> {
    private final Callable<Coroutine<T>> body;

    /** RxJava's assembly hooks may wrap this. It is kept inside, so that an await still knows the whole for ours. */
    private final Single<T> hooked;

    TaskSingle(Callable<Coroutine<T>> source) {
        body = () -> refusingNull(source);
        hooked = create(out ->
                Run.start(body, out::setCancellable, value -> out.onSuccess(requireNonNull(value)), out::tryOnError));
    }

    @Async
    private static <T> Coroutine<T> refusingNull(Callable<Coroutine<T>> body) throws Exception {
        T value = await(body.call());
        return result(requireNonNull(value, "The body of a Single ended with null. For no value, use a Maybe."));
    }

    Coroutine<T> call() {
        return Adapters.call(body, dropped -> {});
    }

    @Override
    protected void subscribeActual(SingleObserver<? super T> observer) {
        hooked.subscribe(observer);
    }
}
