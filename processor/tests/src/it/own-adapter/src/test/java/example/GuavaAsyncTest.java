package example;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.util.concurrent.Futures.immediateCancelledFuture;
import static com.google.common.util.concurrent.Futures.immediateFailedFuture;
import static com.google.common.util.concurrent.Futures.immediateFuture;
import static dev.fermata.Asyncio.*;
import static example.GuavaAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.util.concurrent.AbstractFuture;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import example.support.Fermata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Checks these rules.
 *
 * @see "Semantics: Any type can have an adapter"
 */
@Timeout(120)
final class GuavaAsyncTest {
    private final SettableFuture<Integer> price = SettableFuture.create();
    private final Rpc shipping = new Rpc();
    private final Shop shop = new Shop() {
        @Override
        ListenableFuture<Integer> price(String item) {
            return price;
        }

        @Override
        ListenableFuture<Integer> shipping(String item) {
            return shipping;
        }
    };

    /** As a gRPC call, it stops only for {@code cancel(true)}. */
    private static final class Rpc extends AbstractFuture<Integer> {
        volatile boolean isStopped;

        void answer(int value) {
            set(value);
        }

        @Override
        protected void interruptTask() {
            isStopped = true;
        }
    }

    @Test
    void theCodeIsTheManuals() throws IOException {

        assertThat(source("Shop"))
                .contains(Fermata.snippet("docs/frameworks/own-adapter.md", "total(")
                        .indent(4));
    }

    @Test
    void aFutureIsAwaitedAndReturned() throws Exception {
        ListenableFuture<Integer> total = shop.total("tea");
        price.set(3);
        assertThat(total.isDone()).isFalse();
        shipping.answer(4);

        assertThat(total.get()).isEqualTo(7);
    }

    @Test
    void aFailureGoesInAndOutUnwrapped() {
        IOException failure = new IOException();
        price.setException(failure);

        assertThat(assertThrows(ExecutionException.class, shop.total("tea")::get))
                .hasCauseThat()
                .isSameInstanceAs(failure);
    }

    @Test
    void aTimeoutCancelsTheAwaitedFuture() {
        price.set(3);

        assertThrows(TimeoutError.class, () -> Loop.withVirtualTime().run(async(() -> await(shop.total("tea")))));

        assertThat(shipping.isStopped).isTrue();
    }

    @Test
    void aCancelReachesTheBodyWhoseCleanupCanAwait() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch cleaned = new CountDownLatch(1);
        ListenableFuture<Integer> result = guarded(started, cleaned);
        started.await();

        result.cancel(false);

        cleaned.await();
        assertThat(price.isCancelled()).isFalse(); // Others may hold it.
    }

    @Test
    void aReturnAwaitsItsFuture() throws Exception {
        assertThat(orElse(immediateFuture(null)).get()).isNull();
        assertThat(orElse(immediateFailedFuture(new IllegalArgumentException())).get())
                .isEqualTo("fallback");
        assertThrows(CancellationException.class, orElse(immediateCancelledFuture())::get);
    }

    @Async
    private ListenableFuture<Integer> guarded(CountDownLatch started, CountDownLatch cleaned) {
        try {
            started.countDown();
            return price;
        } finally {
            await(sleep(0));
            cleaned.countDown();
        }
    }

    @Async
    private static ListenableFuture<String> orElse(ListenableFuture<String> first) {
        try {
            return first;
        } catch (IllegalArgumentException e) {
            return immediateFuture("fallback");
        }
    }

    private static String source(String name) throws IOException {
        return Files.readString(Path.of("src/main/java/example", name + ".java"));
    }
}
