package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.*;

import dev.fermata.TaskLocal;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class ContextTest extends OnEachTransport {
    private static final Metadata.Key<String> HEADER = Metadata.Key.of("user", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<String> USER = Context.key("user");

    private final CompletableFuture<Void> started = new CompletableFuture<>();

    private void intercept(Function<Metadata, Context> context) {
        interceptors.add(new ServerInterceptor() {
            @Override
            public <Q, R> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                return Contexts.interceptCall(context.apply(headers), call, headers, next);
            }
        });
    }

    private void authenticate() {
        intercept(headers -> Context.current().withValue(USER, headers.get(HEADER)));
    }

    private static ShopStub as(Object user, ShopStub shop) {
        Metadata headers = new Metadata();
        headers.put(HEADER, user.toString());
        return shop.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    @Test
    void eachOfManyCallsSeesOnlyItsOwnContext() {
        int calls = 100;
        AtomicInteger waiting = new AtomicInteger();
        authenticate();
        ShopStub shop = servePrice(item -> async(() -> {
            assertThat(USER.get()).isEqualTo(item.getName());
            if (waiting.incrementAndGet() == calls) {
                started.complete(null);
            }
            await(started);
            assertThat(await(gather(async(() -> USER.get()), toThread(() -> USER.get()))))
                    .containsExactly(item.getName(), item.getName());
            return cost(Long.parseLong(USER.get()));
        }));
        var all = IntStream.range(0, calls)
                .mapToObj(user -> call(as(user, shop)::price, item(String.valueOf(user))))
                .toList();
        assertThat(run(gather(all)))
                .isEqualTo(IntStream.range(0, calls).mapToObj(n -> cost(n)).toList());
        assertThat(Context.current()).isSameInstanceAs(Context.ROOT);
    }

    @Test
    void aHandlerAndItsClientShareNothing() {
        TaskLocal<String> local = new TaskLocal<>();
        Context.Key<String> secret = Context.key("secret");
        authenticate();
        ShopStub shop = servePrice(item -> async(() -> {
            assertThat(local.get()).isNull();
            assertThat(secret.get()).isNull();
            assertThat(USER.get()).isEqualTo("ann");
            return cost(1);
        }));
        Context.current()
                .withValue(secret, "client's")
                .run(() -> run(async(() -> {
                    local.set("client's");
                    await(call(as("ann", shop)::price, item("tea")));
                    assertThat(USER.get()).isNull();
                    assertThat(secret.get()).isEqualTo("client's");
                })));
    }

    @Test
    void aDeadlineGoesOnToTheCallsOfAHandler() {
        ShopStub supplier = servePrice(item -> async(() -> {
            await(sleep(0));
            return cost(Context.current().getDeadline().timeRemaining(TimeUnit.MINUTES));
        }));
        ShopStub shop = servePrice(item -> async(() -> {
            await(sleepMs(1));
            return await(call(supplier::price, item));
        }));
        assertThat(run(call(shop.withDeadlineAfter(630, TimeUnit.SECONDS)::price, item("tea"))))
                .isAnyOf(cost(10), cost(9));
    }

    @Test
    void theCleanupOfACancelledHandlerHasItsContextAndCanMakeCalls() {
        CompletableFuture<String> cleanup = new CompletableFuture<>();
        ShopStub supplier = servePrice(item -> result(cost(7)));
        authenticate();
        ShopStub shop = servePrice(item -> async(() -> {
            try {
                started.complete(null);
                await(sleep(3600.0));
                return cost(1);
            } finally {
                Cost refund = await(call(supplier::price, item));
                cleanup.complete(USER.get() + " got " + refund.getCents());
            }
        }));
        run(async(() -> {
            await(race(call(as("ann", shop)::price, item("tea")), from(started)));
            assertThat(await(cleanup)).isEqualTo("ann got 7");
        }));
    }

    @Test
    void aCancelReachesAHandlerWhoseContextWasForked() {
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        intercept(headers -> Context.current().fork());
        ShopStub shop = servePrice(item -> async(() -> {
            try {
                started.complete(null);
                await(sleep(3600.0));
                return cost(1);
            } finally {
                cleanedUp.complete(null);
            }
        }));
        run(race(call(shop::price, item("tea")), from(started)));
        cleanedUp.join();
    }

    @Test
    void anInterceptorThatCancelsItsOwnContextEndsTheCall() {
        intercept(headers -> {
            Context.CancellableContext context = Context.current().withCancellation();
            var unused = started.thenRunAsync(() -> context.cancel(new TimeoutException()));
            return context;
        });
        ShopStub shop = servePrice(item -> async(() -> {
            started.complete(null);
            await(sleep(3600.0));
            return cost(1);
        }));
        assertThat(statusOf(call(shop::price, item("tea"))).getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
    }

    @Test
    void aHandlerStaysOnTheEventLoopThatCalledIt() {
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        ShopStub shop = servePrice(item -> {
            caller.complete(Thread.currentThread());
            return async(() -> {
                await(sleepMs(1));
                return cost(Thread.currentThread().equals(caller.getNow(null)) ? 1 : 0);
            });
        });
        long stayed = run(call(shop::price, item("tea"))).getCents();
        assertThat(stayed).isEqualTo(transport.name().endsWith("_DIRECT") ? 1 : 0);
    }
}
