package example;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Timeout(120)
final class ShopTest {
    private static final ConfigurableApplicationContext SHOP =
            SpringApplication.run(Shop.class, "--server.address=127.0.0.1", "--server.port=0");

    private final WebClient client =
            WebClient.create("http://127.0.0.1:" + SHOP.getEnvironment().getProperty("local.server.port"));

    @AfterAll
    static void stop() {
        SHOP.close();
    }

    @Test
    void eachRequestKeepsItsEventLoopItsMdcAndItsContext() {
        List<Shop.Page> pages = Flux.range(0, 40)
                .flatMapSequential(id -> get("/page/" + id).bodyToMono(Shop.Page.class))
                .collectList()
                .block();

        for (int id = 0; id < 40; id++) {
            String thread = pages.get(id).threads().get(0);
            assertThat(thread).startsWith("reactor-http-");
            assertThat(pages.get(id))
                    .isEqualTo(new Shop.Page("item " + id, "" + id, "/page/" + id, List.of(thread, thread)));
        }
        assertThat(pages.stream().map(Shop.Page::threads).distinct().count()).isGreaterThan(1);
    }

    @Test
    void aThrownStatusReachesTheClient() {
        assertThrows(
                WebClientResponseException.NotFound.class,
                () -> get("/item/unicorn").bodyToMono(String.class).block());
    }

    @Test
    void aClientThatLeavesAStreamRunsItsCleanup() throws Exception {
        assertThat(get("/ticks").bodyToFlux(Long.class).take(3).toIterable())
                .containsExactly(0L, 1L, 2L)
                .inOrder();
        SHOP.getBean(Shop.class).ticksCleanedUp.get(1, TimeUnit.MINUTES);
    }

    @Test
    void underLoadEachLayerKeepsItsMdcAndCleansUpThoughClientsLeaveAndTimeoutsFire() throws Exception {
        Random random = new Random(1);
        List<Mono<String>> requests = new ArrayList<>();
        for (int id = 0; id < 3000; id++) {
            String name = "r" + id;
            String path = "/layers/" + name + "?ms=" + (id % 3 == 0 ? random.nextInt(20) : 600_000) + "&limit="
                    + (id % 3 == 1 ? random.nextInt(20) : 600_000);
            Mono<String> reply = get(path).bodyToMono(String.class).map(body -> body.equals(name) ? "own id" : body);
            requests.add(
                    id % 3 == 2 ? reply.timeout(Duration.ofMillis(random.nextInt(200)), Mono.just("left")) : reply);
        }
        Map<String, Long> replies = Flux.fromIterable(requests)
                .flatMap(request -> request, 64)
                .collect(Collectors.groupingBy(reply -> reply, Collectors.counting()))
                .block();

        Layers layers = SHOP.getBean(Layers.class);
        // The class's timeout ends this if a finally never runs.
        while (layers.cleanedUp.get() < layers.entered.get()) {
            Thread.sleep(10);
        }
        assertThat(replies).containsExactly("own id", 1000L, "timed out", 1000L, "left", 1000L);
        assertThat(layers.faults).isEmpty();
        assertThat(layers.cancelled.get()).isGreaterThan(0);
        System.out.println(layers.cancelled + " requests cancelled, " + layers.cleanedUp + " finally blocks run");
    }

    private WebClient.ResponseSpec get(String path) {
        return client.get().uri(path).retrieve();
    }
}
