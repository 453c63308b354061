package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.annotations.Async;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

@RestController
@SpringBootApplication
public class Shop {
    public record Page(String item, String logged, String path, List<String> threads) {}

    final CompletableFuture<Void> ticksCleanedUp = new CompletableFuture<>();
    private final WebClient client = WebClient.create();

    @Bean
    WebFilter pathInContext() {
        return (exchange, chain) -> chain.filter(exchange)
                .contextWrite(Context.of("path", exchange.getRequest().getPath().value()));
    }

    @Async
    @GetMapping("/page/{id}")
    public Mono<Page> page(@PathVariable("id") String id, ServerHttpRequest request) {
        MDC.put("request", id);
        String before = Thread.currentThread().getName();
        String item = await(client.get()
                .uri(request.getURI().resolve("/item/" + id))
                .retrieve()
                .bodyToMono(String.class));
        String path = await(Mono.deferContextual(context -> Mono.just(context.<String>get("path"))));
        String after = Thread.currentThread().getName();
        return Mono.just(new Page(item, MDC.get("request"), path, List.of(before, after)));
    }

    @Async
    @GetMapping("/item/{id}")
    public Mono<String> item(@PathVariable("id") String id) {
        await(sleep(0));
        if (id.equals("unicorn")) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        return Mono.just("item " + id);
    }

    @Async
    @GetMapping(path = "/ticks", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    public Flux<Long> ticks() {
        try {
            for (long tick = 0; ; tick++) {
                emit(tick);
            }
        } finally {
            await(sleep(0));
            ticksCleanedUp.complete(null);
        }
    }
}
