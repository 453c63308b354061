package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.Item;
import dev.fermata.grpc.shop.ShopGrpc.ShopImplBase;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class FailureTest extends OnEachTransport {
    private static final Metadata.Key<String> HINT = Metadata.Key.of("hint", Metadata.ASCII_STRING_MARSHALLER);

    @Test
    void aStatusArrivesWithItsTrailers() {
        Metadata trailers = new Metadata();
        trailers.put(HINT, "try coffee");
        Status status = Status.NOT_FOUND.withDescription("no tea");
        for (Exception thrown : List.of(status.asException(trailers), status.asRuntimeException(trailers))) {
            ShopStub shop = servePrice(item -> failed(thrown));
            var failure = assertThrows(StatusRuntimeException.class, () -> run(call(shop::price, item("tea"))));
            assertThat(failure).hasMessageThat().isEqualTo("NOT_FOUND: no tea");
            assertThat(failure.getTrailers().get(HINT)).isEqualTo("try coffee");
        }
    }

    @Test
    void anyOtherFailureIsLoggedAndTellsTheClientNothing() {
        for (Throwable thrown : List.of(
                new IOException("secret"),
                new AssertionError("secret"),
                new CancellationException("secret"),
                new IllegalStateException(
                        Status.NOT_FOUND.withDescription("secret").asException()),
                Status.OK.withDescription("secret").asRuntimeException())) {
            ShopStub shop = servePrice(item -> failed(thrown));
            Status status = statusOf(call(shop::price, item("tea")));
            assertThat(status.getCode()).isEqualTo(Status.Code.UNKNOWN);
            assertThat(status.getDescription()).isNull();
            assertThat(logged.poll()).isSameInstanceAs(thrown);
        }
    }

    @Test
    void aFailureBehindAStatusIsLogged() {
        Exception status = Status.ABORTED.asException();
        IOException later = new IOException();
        status.addSuppressed(later);
        ShopStub shop = servePrice(item -> failed(status));
        assertThat(statusOf(call(shop::price, item("tea"))).getCode()).isEqualTo(Status.Code.ABORTED);
        assertThat(logged.poll()).isSameInstanceAs(later);
    }

    @Test
    void aReplyOfNullIsAFailure() {
        ShopStub shop = servePrice(item -> result(null));
        assertThat(statusOf(call(shop::price, item("tea"))).getCode()).isEqualTo(Status.Code.UNKNOWN);
        assertThat(logged.poll()).hasMessageThat().contains("The reply is null");
    }

    @Test
    void aHandlerThatSomebodyElseCancelsStillAnswers() {
        ShopStub shop = servePrice(item -> async(() -> {
            currentTask().cancel();
            await(sleep(3600.0));
            return cost(1);
        }));
        assertThat(statusOf(call(shop::price, item("tea"))).getCode()).isEqualTo(Status.Code.UNKNOWN);
        assertThat(logged.poll()).isInstanceOf(CancelledError.class);
    }

    @Test
    void aHandlerMayDeclareACheckedException() {
        ShopStub shop = serve(new ShopImplBase() {
            @Override
            public void price(Item item, StreamObserver<Cost> out) {
                reply(out, () -> noPrice());
            }

            @Override
            public void search(Item item, StreamObserver<Item> out) {
                replyEach(out, () -> noMatches());
            }
        });
        assertThat(statusOf(call(shop::price, item("tea"))).getCode()).isEqualTo(Status.Code.ABORTED);
        assertThat(statusOf(all(callEach(shop::search, item("tea")))).getCode()).isEqualTo(Status.Code.ABORTED);
    }

    @Async
    private static Coroutine<Cost> noPrice() throws Exception {
        throw Status.ABORTED.asException();
    }

    @Async
    private static AsyncIterator<Item> noMatches() throws Exception {
        throw Status.ABORTED.asException();
    }

    @Test
    void aStreamsFailureComesAfterItsItems() {
        ShopStub shop = serveSearch(item -> failAfter(20, Status.DATA_LOSS.asRuntimeException()));
        List<Item> received = new ArrayList<>();
        assertThat(statusOf(readInto(received, callEach(shop::search, item("tea"))))
                        .getCode())
                .isEqualTo(Status.Code.DATA_LOSS);
        assertThat(received).hasSize(20);
    }

    @Test
    void requestsThatFailAreThrownAndNeverPassForComplete() {
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<String> ending = new CompletableFuture<>();
        ShopStub shop = serveTotal(items -> async(() -> {
            try {
                started.complete(null);
                await(all(items));
                ending.complete("complete");
                return cost(1);
            } finally {
                ending.complete("cut");
            }
        }));
        RuntimeException broken = new IllegalStateException("The scanner broke");
        assertThat(assertThrows(RuntimeException.class, () -> run(call(shop::total, failWhen(started, broken)))))
                .isSameInstanceAs(broken);
        assertThat(ending.join()).isEqualTo("cut");
    }

    @Test
    void aStreamThatIsCalledAsOneResponseSaysSo() {
        ShopStub shop = serveSearch(item -> item.getName().isEmpty() ? items() : items("a", "b"));
        assertThat(assertThrows(IllegalStateException.class, () -> run(call(shop::search, item("tea")))))
                .hasMessageThat()
                .contains("Use callEach");
        assertThat(statusOf(call(shop::search, item(""))).getCode()).isEqualTo(Status.Code.INTERNAL);
    }

    @Test
    void aTraceShowsWhoAwaitedTheCall() {
        for (Status status : List.of(Status.NOT_FOUND, Status.DEADLINE_EXCEEDED)) {
            ShopStub shop = servePrice(item -> failed(status.asException()));
            var failure = assertThrows(StatusRuntimeException.class, () -> run(buyTea(shop)));
            assertThat(Stream.of(failure.getStackTrace())
                            .anyMatch(at -> at.getMethodName().startsWith("buyTea")))
                    .isTrue();
        }
    }

    @Async
    private static Coroutine<Long> buyTea(ShopStub shop) {
        return result(await(call(shop::price, item("tea"))).getCents());
    }

    @Async
    private static AsyncIterator<Item> failAfter(int count, RuntimeException failure) {
        for (int i = 0; i < count; i++) {
            emit(item("tea"));
        }
        throw failure;
    }

    @Async
    private static AsyncIterator<Item> failWhen(CompletableFuture<Void> signal, RuntimeException failure) {
        emit(item("tea"));
        await(signal);
        throw failure;
    }
}
