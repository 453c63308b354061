package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import io.reactivex.rxjava3.functions.Cancellable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a body for one emitter. RxJava's three emitters have no type in common, so it takes their methods. */
final class Run {
    private Run() {}

    static <T> void start(
            Callable<Coroutine<T>> body,
            Consumer<Cancellable> setCancellable,
            Consumer<@Nullable T> onValue,
            Predicate<Throwable> tryOnError) {
        Launch<T> launch = new Launch<>(outcome -> {
            if (outcome instanceof Outcome.Success<T> success) {
                onValue.accept(success.value());
            } else if (outcome instanceof Outcome.Failure<T> failure
                    && !tryOnError.test(failure.exception())
                    && !(failure.exception() instanceof CancellationException)) {
                // The observer left just too late for the loop to report it.
                RxJavaPlugins.onError(failure.exception());
            }
        });
        setCancellable.accept(launch::cancel);
        launch.start(body);
    }
}
