package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.*;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.Item;
import dev.fermata.grpc.shop.ShopGrpc;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The examples of the manual's page. */
final class ManualTest extends OnEachTransport {
    private final List<String> shown = new ArrayList<>();

    static final class ShopService extends ShopGrpc.ShopImplBase {
        @Override
        public void price(Item item, StreamObserver<Cost> out) {
            reply(out, costOf(item));
        }

        @Override
        public void search(Item query, StreamObserver<Item> out) {
            replyEach(out, matches(query));
        }

        @Override
        public StreamObserver<Item> total(StreamObserver<Cost> out) {
            return reply(out, items -> sum(items));
        }

        @Override
        public StreamObserver<Item> scan(StreamObserver<Cost> out) {
            return replyEach(out, items -> costsOf(items));
        }

        @Async
        AsyncIterator<Cost> costsOf(AsyncIterator<Item> items) {
            for (Item item : awaitEach(items)) {
                emit(await(costOf(item)));
            }
            return end();
        }

        @Async
        Coroutine<Cost> costOf(Item item) {
            await(sleep(0));
            return result(cost(item.getName().length()));
        }

        AsyncIterator<Item> matches(Item query) {
            return items("green " + query.getName(), "mint " + query.getName());
        }

        @Async
        Coroutine<Cost> sum(AsyncIterator<Item> items) {
            return result(cost(await(all(costsOf(items))).stream()
                    .mapToLong(Cost::getCents)
                    .sum()));
        }
    }

    @Async
    Coroutine<Void> visit(ShopStub shop, Item tea) {
        show(await(call(shop::price, tea)));
        for (Item match : awaitEach(callEach(shop::search, tea))) {
            show(match);
        }
        show(await(call(shop::total, basket())));
        for (Cost cost : awaitEach(callEach(shop::scan, basket()))) {
            show(cost);
        }
        return done();
    }

    private AsyncIterator<Item> basket() {
        return items("milk", "honey");
    }

    private void show(Object message) {
        shown.add(message instanceof Cost cost ? cost.getCents() + "c" : ((Item) message).getName());
    }

    @Test
    void allFourKindsOfCallWork() {
        run(visit(serve(new ShopService()), item("tea")));
        assertThat(shown)
                .containsExactly("3c", "green tea", "mint tea", "9c", "4c", "5c")
                .inOrder();
    }

    @Test
    void aPlainClientCanUseTheService() {
        var shop = ShopGrpc.newBlockingStub(serve(new ShopService()).getChannel());
        assertThat(shop.price(item("tea"))).isEqualTo(cost(3));
        List<Item> found = new ArrayList<>();
        shop.search(item("tea")).forEachRemaining(found::add);
        assertThat(found).containsExactly(item("green tea"), item("mint tea")).inOrder();
    }

    /** A service's methods have the shape of a stub's, and call none of the hooks that gRPC's observers have. */
    @Test
    void aServiceCanBeCalledWithNoServer() {
        ShopService shop = new ShopService();
        assertThat(run(call(shop::price, item("tea")))).isEqualTo(cost(3));
        assertThat(run(all(callEach(shop::search, item("tea"))))).hasSize(2);
        assertThat(run(call(shop::total, basket()))).isEqualTo(cost(9));
        assertThat(run(all(callEach(shop::scan, basket())))).containsExactly(cost(4), cost(5));
    }

    @Test
    void everyExampleOnThePageIsCodeThatRunsHere() throws IOException {
        String code = unindented(Files.readString(Path.of("src/test/java/dev/fermata/grpc/ManualTest.java")));
        List<String> examples = Pattern.compile("(?s)```java\n(.*?)\n```")
                .matcher(Files.readString(Path.of("../../docs/frameworks/grpc.md")))
                .results()
                .map(block -> unindented(block.group(1)))
                .toList();
        assertThat(examples).isNotEmpty();
        examples.forEach(example -> assertThat(code).contains(example));
    }

    private static String unindented(String code) {
        return code.replaceAll("(?m)^ +", "");
    }
}
