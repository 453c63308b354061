package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.iterate;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.publisher.Mono;

/**
 * A publisher that breaks the protocol affects one await at most, and the loop carries on.
 *
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 */
final class BrokenPublisherTest extends Fixture {
    enum Breach {
        TOO_MANY(IllegalStateException.class),
        NULL_ITEM(NullPointerException.class),
        NULL_FAILURE(NullPointerException.class),
        COMPLETES_TWICE(IllegalStateException.class),
        FAILS_AFTER_ITS_END(IllegalStateException.class),
        ITEM_AFTER_ITS_END(IllegalStateException.class);

        final Class<? extends Throwable> failure;

        Breach(Class<? extends Throwable> failure) {
            this.failure = failure;
        }

        void commit(Subscriber<? super String> subscriber) {
            subscriber.onNext("first");
            if (this == COMPLETES_TWICE || this == FAILS_AFTER_ITS_END || this == ITEM_AFTER_ITS_END) {
                subscriber.onComplete();
            }
            switch (this) {
                case TOO_MANY, ITEM_AFTER_ITS_END -> subscriber.onNext("extra");
                case NULL_ITEM -> subscriber.onNext(null);
                case NULL_FAILURE -> subscriber.onError(null);
                case COMPLETES_TWICE -> subscriber.onComplete();
                case FAILS_AFTER_ITS_END -> subscriber.onError(new IOException("late"));
            }
        }

        List<String> extras() {
            return this == TOO_MANY || this == ITEM_AFTER_ITS_END ? List.of("extra") : List.of();
        }
    }

    @Async
    private static Coroutine<String> waitOn(Mono<String> source) {
        return result(await(source));
    }

    @Async
    private Coroutine<Void> readAll(Publisher<String> source) {
        for (String item : awaitEach(iterate(source, 1))) {
            log.add(item);
        }
        return done();
    }

    /** The await has had the value that {@code block()} would return, and the hooks have had the rest. */
    private void assertTheRestWentToTheHooks(Breach breach) {
        assertThat(drain(discarded)).isEqualTo(breach.extras());
        assertThat(drain(dropped)).hasSize(breach == Breach.COMPLETES_TWICE ? 0 : 1);
    }

    @ParameterizedTest
    @EnumSource
    void aMonoThatBreaksItAsItIsSubscribedTo(Breach breach) {
        inTask(async(() -> {
            assertThat(await(waitOn(new Puppet(breach::commit)))).isEqualTo("first");
            assertTheRestWentToTheHooks(breach);
        }));
    }

    @ParameterizedTest
    @EnumSource
    void aMonoThatBreaksItWhileTheTaskWaits(Breach breach) {
        Puppet source = new Puppet();
        inTask(async(() -> {
            Task<String> waiter = createTask(waitOn(source));
            await(settle());
            breach.commit(source.subscriber);
            assertThat(await(waiter)).isEqualTo("first");
        }));
        assertTheRestWentToTheHooks(breach);
    }

    @Test
    void aNullInPlaceOfTheValueFailsTheAwait() {
        Puppet source = new Puppet(subscriber -> subscriber.onNext(null));
        inTask(async(() -> {
            assertThat(await(failureOf(waitOn(source)))).isInstanceOf(NullPointerException.class);
        }));
    }

    @Test
    void aCallbackThatThrowsEndsTheAwaitAsItEndsBlock() {
        RuntimeException bug = new IllegalArgumentException("from the callback");
        Runnable broken = () -> {
            throw bug;
        };
        inTask(async(() -> {
            assertThat(await(Mono.just("value").doAfterTerminate(broken))).isEqualTo("value");
            assertThat(await(failureOf(waitOn(Mono.<String>empty().doOnSubscribe(unused -> broken.run())))))
                    .isSameInstanceAs(bug);
        }));
        assertThat(drain(dropped)).containsExactly(bug);
    }

    @Test
    void aMonoThatSendsTooManyIsCancelled() {
        Puppet source = new Puppet(Breach.TOO_MANY::commit);
        inTask(async(() -> {
            assertThat(await(source)).isEqualTo("first");
        }));
        assertThat(source.cancels.get()).isEqualTo(1);
        assertThat(dropped.get(0)).hasMessageThat().contains("iterate(publisher)");
        assertTheRestWentToTheHooks(Breach.TOO_MANY);
    }

    @Test
    void aBreachAfterTheAwaitGoesToReactorsHook() {
        Puppet source = new Puppet(Subscriber::onComplete);
        inTask(async(() -> {
            assertThat(await(source)).isNull();
        }));
        IOException late = new IOException("late");
        source.subscriber.onError(late);
        assertThat(drain(dropped)).containsExactly(late);
    }

    @Test
    void aSecondSubscriptionIsCancelled() {
        Puppet second = new Puppet();
        inTask(async(() -> {
            await(new Puppet(subscriber -> {
                subscriber.onSubscribe(second);
                subscriber.onComplete();
            }));
        }));
        assertThat(second.cancels.get()).isEqualTo(1);
    }

    @Test
    void whatSubscribeThrowsTheAwaitThrows() {
        RuntimeException bug = new IllegalStateException("bug");
        LinkageError fatal = new LinkageError("fatal");
        inTask(async(() -> {
            Puppet buggy = new Puppet(subscriber -> {
                throw bug;
            });
            assertThat(await(failureOf(waitOn(buggy)))).isSameInstanceAs(bug);
            Puppet doomed = new Puppet(subscriber -> {
                throw fatal;
            });
            assertThat(await(failureOf(waitOn(doomed)))).isSameInstanceAs(fatal);
            assertThat(doomed.cancels.get()).isEqualTo(1);
        }));
    }

    @ParameterizedTest
    @EnumSource
    void aStreamFailsAfterTheItemsThatWereInOrder(Breach breach) {
        Puppet source = new Puppet();
        inTask(async(() -> {
            Task<Void> reader = createTask(readAll(source));
            await(settle());
            try {
                breach.commit(source.subscriber);
            } catch (NullPointerException requiredByReactiveStreams) {
                assertThat(breach.failure).isEqualTo(NullPointerException.class);
            }
            assertThat(await(failureOf(reader))).isInstanceOf(breach.failure);
            assertThat(await(Mono.just("fine").hide())).isEqualTo("fine");
        }));
        assertThat(log).containsExactly("first");
        assertThat(drain(discarded)).isEqualTo(breach.extras());
    }
}
