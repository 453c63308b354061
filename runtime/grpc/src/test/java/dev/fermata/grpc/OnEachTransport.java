package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.reply;
import static dev.fermata.grpc.GrpcAsync.replyEach;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.grpc.GrpcAsync.StreamHandler;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.Item;
import dev.fermata.grpc.shop.ShopGrpc;
import dev.fermata.grpc.shop.ShopGrpc.ShopImplBase;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass's tests on each transport. A test fails if Fermata logs a failure that it doesn't take. */
@ParameterizedClass
@EnumSource(Transport.class)
@Timeout(60)
abstract class OnEachTransport {
    private static final Logger LOG = Logger.getLogger("dev.fermata");

    @Parameter
    Transport transport;

    final BlockingQueue<Throwable> logged = new LinkedBlockingQueue<>();
    final List<ServerInterceptor> interceptors = new ArrayList<>();
    final List<Server> servers = new ArrayList<>();
    final List<ManagedChannel> channels = new ArrayList<>();

    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord line) {
            if (line.getThrown() != null) {
                logged.add(line.getThrown());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void recordTheLog() {
        LOG.setUseParentHandlers(false);
        LOG.addHandler(recorder);
    }

    @AfterEach
    void shutDown() throws InterruptedException {
        channels.forEach(ManagedChannel::shutdownNow);
        for (Server server : servers) {
            assertThat(server.shutdownNow().awaitTermination(30, TimeUnit.SECONDS))
                    .isTrue();
        }
        LOG.removeHandler(recorder);
        assertThat(logged).isEmpty();
    }

    ShopStub serve(ShopImplBase service) {
        try {
            Server server = transport
                    .server()
                    .addService(ServerInterceptors.intercept(service, interceptors))
                    .build()
                    .start();
            servers.add(server);
            ManagedChannel channel = transport.channelTo(server).build();
            channels.add(channel);
            return ShopGrpc.newStub(channel);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ShopStub servePrice(Function<Item, Coroutine<Cost>> handler) {
        return serve(new ShopImplBase() {
            @Override
            public void price(Item item, StreamObserver<Cost> out) {
                reply(out, handler.apply(item));
            }
        });
    }

    ShopStub serveSearch(Function<Item, AsyncIterator<Item>> handler) {
        return serve(new ShopImplBase() {
            @Override
            public void search(Item item, StreamObserver<Item> out) {
                replyEach(out, handler.apply(item));
            }
        });
    }

    ShopStub serveTotal(StreamHandler<Item, Coroutine<Cost>> handler) {
        return serve(new ShopImplBase() {
            @Override
            public StreamObserver<Item> total(StreamObserver<Cost> out) {
                return reply(out, handler);
            }
        });
    }

    ShopStub serveScan(StreamHandler<Item, AsyncIterator<Cost>> handler) {
        return serve(new ShopImplBase() {
            @Override
            public StreamObserver<Item> scan(StreamObserver<Cost> out) {
                return replyEach(out, handler);
            }
        });
    }

    static Item item(String name) {
        return Item.newBuilder().setName(name).build();
    }

    static Cost cost(long cents) {
        return Cost.newBuilder().setCents(cents).build();
    }

    @Async
    static AsyncIterator<Item> items(String... names) {
        for (String name : names) {
            emit(item(name));
        }
        return end();
    }

    @Async
    static <T> Coroutine<List<T>> readInto(List<T> list, AsyncIterator<T> items) {
        for (T item : awaitEach(items)) {
            list.add(item);
        }
        return result(list);
    }

    static <T> Coroutine<List<T>> all(AsyncIterator<T> items) {
        return readInto(new ArrayList<>(), items);
    }

    static Status statusOf(Coroutine<?> call) {
        return assertThrows(StatusRuntimeException.class, () -> run(call)).getStatus();
    }
}
