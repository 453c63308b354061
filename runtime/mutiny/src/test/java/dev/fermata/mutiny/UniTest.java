package dev.fermata.mutiny;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.mutiny.MutinyAsync.await;
import static dev.fermata.mutiny.MutinyAsync.from;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: What would deadlock says so"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 * @see "Semantics: A returned publisher is cold"
 * @see "Semantics: A framework's context goes both ways"
 */
final class UniTest {
    @SuppressWarnings("removal") // Mutiny 2 has only the overload for a String key.
    private static final Uni<String> USER =
            Uni.createFrom().context(context -> Uni.createFrom().item(context.getOrElse("user", () -> "nobody")));

    private final Loop loop = Loop.withVirtualTime();
    private final List<Object> log = new CopyOnWriteArrayList<>();

    @Test
    void anAwaitReturnsTheItemOrNullOrThrowsTheFailureAsItself() {
        IOException down = new IOException("down");
        assertThat(loop.run(async(() -> await(Uni.createFrom().item("tea"))))).isEqualTo("tea");
        assertThat(Loop.withVirtualTime().run(from(Uni.createFrom().<String>nullItem())))
                .isNull();
        assertThat(assertThrows(
                        IOException.class,
                        () -> Loop.withVirtualTime().run(from(Uni.createFrom().failure(down)))))
                .isSameInstanceAs(down);
    }

    @Test
    void aCancelCancelsTheSubscription() {
        Uni<Object> never = Uni.createFrom().nothing().onCancellation().invoke(() -> log.add("cancelled"));
        assertThrows(TimeoutError.class, () -> Loop.create().run(waitFor(from(never), 0.001)));
        assertThat(log).containsExactly("cancelled");
    }

    @Test
    void aUniThatEndsTwiceFailsThatAwaitAlone() {
        Uni<String> broken = new AbstractUni<>() {
            @Override
            public void subscribe(UniSubscriber<? super String> subscriber) {
                subscriber.onSubscribe(() -> {});
                subscriber.onItem("one");
                subscriber.onItem("two");
            }
        };
        loop.run(async(() -> {
            try {
                log.add(await(broken));
            } catch (IllegalStateException e) {
                log.add(e.getMessage());
            }
            log.add(await(Uni.createFrom().item("tea")));
        }));
        assertThat(log).containsExactly("The Uni ended twice. It may send one item or one failure.", "tea");
    }

    @Async
    private Uni<String> shout(String text) {
        log.add("started");
        text += "!";
        await(sleep(0));
        return Uni.createFrom().item(text);
    }

    @Test
    void theCallRunsNothingAndEachSubscriptionHasTheOriginalArguments() {
        Uni<String> hey = shout("hey");
        assertThat(log).isEmpty();
        assertThat(hey.await().indefinitely()).isEqualTo("hey!");
        assertThat(hey.await().indefinitely()).isEqualTo("hey!");
        assertThat(log).hasSize(2);
    }

    @Async
    private Uni<Void> guarded() {
        try {
            return Uni.createFrom().nothing();
        } finally {
            await(sleep(1));
            log.add("cleaned");
        }
    }

    @Test
    void aCancelledSubscriptionRunsCleanupThatAwaits() {
        loop.run(async(() -> {
            Cancellable subscription = guarded().subscribe().with(log::add, log::add);
            await(sleep(0));
            subscription.cancel();
            await(sleep(2));
        }));
        assertThat(log).containsExactly("cleaned");
    }

    @Async
    private static Uni<Void> cancelsItself() {
        currentTask().cancel();
        return Uni.createFrom().nothing();
    }

    @Test
    void aCancelFromElsewhereIsACancellationException() {
        assertThrows(CancellationException.class, () -> cancelsItself().await().indefinitely());
    }

    @Async
    private static Uni<Thread> threadAfterAnAwait() {
        await(sleep(0));
        return Uni.createFrom().item(Thread.currentThread());
    }

    @Test
    void aSubscriptionOnAnEventLoopStaysThere() throws Exception {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        try {
            CompletableFuture<Thread> seen = new CompletableFuture<>();
            group.execute(() -> threadAfterAnAwait().subscribe().with(seen::complete, seen::completeExceptionally));
            assertThat(group.next().inEventLoop(seen.get())).isTrue();
        } finally {
            group.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        }
    }

    @Async
    private static Uni<String> users() {
        String seen = await(USER) + await(createTask(from(USER)));
        return USER.map(user -> seen + user);
    }

    @Test
    void theContextReachesAllThatIsAwaitedOrReturned() {
        assertThat(users().awaitUsing(Context.of("user", "a")).indefinitely()).isEqualTo("aaa");
        assertThat(users().await().indefinitely()).isEqualTo("nobody".repeat(3));
    }

    @Async
    @SuppressWarnings("blocking-call")
    private Uni<String> blocks() {
        return Uni.createFrom().item(shout("hey").await().indefinitely());
    }

    @Test
    void aBlockingWaitOnALoopThrowsWithAdvice() {
        assertThat(assertThrows(
                        IllegalStateException.class, () -> blocks().await().indefinitely()))
                .hasMessageThat()
                .contains("Write await(uni)");
    }
}
