package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.reactor.ReactorAsync.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/**
 * Checks these rules.
 *
 * @see "Semantics: A return awaits what it is given"
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A returned publisher is cold"
 */
final class MonoMethodTest extends Fixture {
    private final IOException down = new IOException("down");

    @Async
    private Mono<String> shout(String text, int times) {
        log.add("started");
        for (; times > 0; times--) {
            text += "!";
            await(sleep(0));
        }
        return Mono.just(text);
    }

    @Test
    void theCallRunsNothingAndEachSubscriptionHasTheOriginalArguments() {
        inTask(async(() -> {
            Mono<String> hey = shout("hey", 2);
            await(settle());
            assertThat(log).isEmpty();
            assertThat(await(hey)).isEqualTo("hey!!");
            assertThat(await(Mono.zip(hey, hey, String::concat))).isEqualTo("hey!!hey!!");
        }));
        assertThat(log).hasSize(3);
    }

    @Async
    private Mono<Integer> flaky(AtomicInteger attempts) throws IOException {
        if (attempts.incrementAndGet() < 3) {
            throw down;
        }
        return Mono.just(attempts.get());
    }

    @Test
    void aFailureGoesToOnErrorAndRetryRunsTheBodyAgain() throws IOException {
        assertThat(flaky(new AtomicInteger()).materialize().block(LIMIT).getThrowable())
                .isSameInstanceAs(down);
        assertThat(flaky(new AtomicInteger()).retry(5).block(LIMIT)).isEqualTo(3);
    }

    @Async
    private static Mono<String> orNothing(Mono<String> other) {
        try {
            return other;
        } catch (IllegalStateException caught) {
            return Mono.empty();
        }
    }

    @Test
    void aReturnedMonoIsAwaitedWhereItIsReturned() {
        assertThat(orNothing(Mono.just("tea").hide()).block(LIMIT)).isEqualTo("tea");
        assertThat(orNothing(Mono.error(new IllegalStateException())).blockOptional(LIMIT))
                .isEmpty();
    }

    @Async
    private static Mono<Integer> countDown(int left) {
        return left == 0 ? Mono.just(0) : countDown(left - 1);
    }

    @Test
    void recursionDoesNotGrowTheStack() {
        assertThat(countDown(50_000).block(LIMIT)).isEqualTo(0);
    }

    @Async
    private Mono<String> guarded(Mono<String> work, Mono<String> cleanup) {
        try {
            return work;
        } finally {
            log.add(await(cleanup));
        }
    }

    @Test
    void aCancelReachesTheAwaitAndARepeatSparesTheCleanup() {
        Puppet work = new Puppet();
        Puppet cleanup = new Puppet();
        Reader reader = new Reader();
        inTask(async(() -> {
            guarded(work, cleanup).subscribe(reader);
            await(settle());
            reader.subscription.cancel();
            await(settle());
            reader.subscription.cancel();
            await(settle());
            cleanup.succeed("cleaned");
            await(settle());
        }));
        assertThat(work.cancels.get()).isEqualTo(1);
        assertThat(log).containsExactly("cleaned");
        assertThat(reader.signals).isEmpty();
    }

    @Test
    void aCancelBeforeTheStartRunsNothing() {
        inTask(async(() -> {
            Reader reader = new Reader();
            reader.cancel();
            shout("hey", 0).subscribe(reader);
            await(settle());
        }));
        assertThat(log).isEmpty();
    }

    @Async
    private static Mono<String> cancelsItself() {
        currentTask().cancel();
        return Mono.never();
    }

    @Test
    void aCancelFromElsewhereIsACancellationException() {
        assertThrows(CancellationException.class, () -> cancelsItself().block(LIMIT));
    }

    @Test
    void theEndOfItsLoopIsACancellationException() {
        Reader reader = new Reader();
        inTask(async(() -> {
            guarded(Mono.never(), Mono.just("cleaned")).subscribe(reader);
            await(settle());
        }));
        assertThat(log).containsExactly("cleaned");
        assertThat(reader.signals.get(0)).isInstanceOf(CancellationException.class);
    }

    @Test
    void theValueWaitsForARequest() {
        Reader reader = new Reader();
        inTask(async(() -> {
            shout("hey", 1).subscribe(reader);
            await(settle());
        }));
        assertThat(reader.signals).isEmpty();
        reader.request(1);
        assertThat(reader.signals).containsExactly("hey!", Reader.COMPLETE).inOrder();
    }

    @Async
    @SuppressWarnings("swallowed-cancellation")
    private static Mono<String> stubborn(Mono<String> afterTheCancel) {
        try {
            return Mono.never();
        } catch (CancelledError ignored) {
            return afterTheCancel;
        }
    }

    @Async
    private Coroutine<Void> subscribeAndCancel(Mono<String> source) {
        Reader reader = new Reader();
        source.doOnDiscard(Object.class, discarded::add).subscribe(reader);
        await(settle());
        reader.cancel();
        await(settle());
        assertThat(reader.signals).isEmpty();
        return done();
    }

    @Test
    void aValueThatIsLateOrNeverRequestedIsDiscarded() {
        inTask(async(() -> {
            await(subscribeAndCancel(stubborn(Mono.just("late"))));
            await(subscribeAndCancel(shout("unasked", 0)));
        }));
        assertThat(drain(discarded)).containsExactly("late", "unasked");
    }

    @Test
    void aFailureAfterTheCancelIsReported() {
        inTask(subscribeAndCancel(stubborn(Mono.error(down))));
        assertThat(drain(reported).stream().map(context -> context.exception().orElseThrow()))
                .containsExactly(down);
    }
}
