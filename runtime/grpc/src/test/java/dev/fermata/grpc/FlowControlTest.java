package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.*;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.Item;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A reader makes a round trip for each message, in which a writer that nothing held back would send many. */
final class FlowControlTest extends OnEachTransport {
    private static final Item LARGE = item("x".repeat(8 * 1024));
    private static final int MESSAGES = 120;

    /** The window holds 8 messages, gRPC's send buffer 4 and the prefetch 8. */
    private static final int MOST_AHEAD = 40;

    private final AtomicInteger written = new AtomicInteger();

    @Async
    private AsyncIterator<Item> writeFast() {
        while (written.get() < MESSAGES) {
            written.incrementAndGet();
            emit(LARGE);
        }
        return end();
    }

    /** Returns how far the writer ever was ahead. */
    @Async
    private Coroutine<Cost> readSlowly(AsyncIterator<Item> items, ShopStub other) {
        int read = 0;
        int lead = 0;
        for (Item item : awaitEach(items)) {
            assertThat(item).isEqualTo(LARGE);
            await(call(other::price, item("tea")));
            lead = Math.max(lead, written.get() - ++read);
        }
        assertThat(read).isEqualTo(MESSAGES);
        return result(cost(lead));
    }

    private ShopStub other() {
        return servePrice(item -> result(cost(1)));
    }

    @Test
    void aSlowClientSlowsTheServer() {
        ShopStub shop = serveSearch(item -> writeFast());
        Cost lead = run(readSlowly(callEach(shop::search, item("tea")), other()));
        assertThat(lead.getCents()).isAtMost(MOST_AHEAD);
    }

    @Test
    void aSlowServerSlowsTheClient() {
        ShopStub other = other();
        ShopStub shop = serveTotal(items -> readSlowly(items, other));
        assertThat(run(call(shop::total, writeFast())).getCents()).isAtMost(MOST_AHEAD);
    }

    @Test
    void aSlowServerSlowsTheClientThroughAProxy() {
        ShopStub other = other();
        ShopStub shop = serveTotal(items -> readSlowly(items, other));
        ShopStub proxy = serveTotal(items -> call(shop::total, items));
        assertThat(run(call(proxy::total, writeFast())).getCents()).isAtMost(2 * MOST_AHEAD);
    }

    @Test
    void manyLongConversationsKeepTheirOrder() {
        ShopStub shop = serveScan(FlowControlTest::parse);
        String[] names = IntStream.range(0, 300).mapToObj(String::valueOf).toArray(String[]::new);
        List<Cost> expected = IntStream.range(0, 300).mapToObj(n -> cost(n)).toList();
        var calls = Stream.generate(() -> all(callEach(shop::scan, items(names))))
                .limit(10)
                .toList();
        for (List<Cost> received : run(gather(calls))) {
            assertThat(received).isEqualTo(expected);
        }
    }

    @Test
    void aStreamMayBeEmpty() {
        assertThat(run(all(callEach(serveScan(FlowControlTest::parse)::scan, items()))))
                .isEmpty();
    }

    @Test
    void aConversationMayTakeTurns() {
        ShopStub shop = serveScan(FlowControlTest::parse);
        List<Long> heard = new ArrayList<>();
        run(async(() -> {
            AsyncQueue<Item> requests = new AsyncQueue<>();
            requests.offer(item("1"));
            for (Cost cost : awaitEach(callEach(shop::scan, requests))) {
                heard.add(cost.getCents());
                if (cost.getCents() < 8) {
                    requests.offer(item(String.valueOf(2 * cost.getCents())));
                } else {
                    requests.close();
                }
            }
        }));
        assertThat(heard).containsExactly(1L, 2L, 4L, 8L).inOrder();
    }

    @Async
    private static AsyncIterator<Cost> parse(AsyncIterator<Item> items) {
        for (Item item : awaitEach(items)) {
            emit(cost(Long.parseLong(item.getName())));
        }
        return end();
    }
}
