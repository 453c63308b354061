package dev.fermata.rxjava;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;
import static dev.fermata.rxjava.RxAsync.*;

import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.test.AsyncTest;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A Flowable is also a Publisher, which the other import's {@code iterate} takes. */
final class BesideReactorTest {
    @AsyncTest
    void eachTypeFindsItsOwnOverload() {
        Flowable<Task<?>> whose = whose();
        List<Object> items = new ArrayList<>();

        for (Task<?> task : awaitEach(iterate(whose))) {
            items.add(task);
        }
        for (String item : awaitEach(iterate(Flux.just(await(Mono.just("mono")), await(Single.just("single"))), 1))) {
            items.add(item);
        }

        assertThat(items).containsExactly(currentTask(), "mono", "single").inOrder();
    }

    @Async
    private static Flowable<Task<?>> whose() {
        emit(currentTask());
        return Flowable.empty();
    }
}
