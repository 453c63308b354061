package dev.fermata.bench.reactor;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.annotations.Async;
import java.time.Duration;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One request, written both ways. It returns its argument plus a known number. */
public enum Workload {
    ONE(2) {
        @Async
        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            return Mono.just(await(backend.later(start)) + 1);
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            return backend.later(start).map(value -> value + 1);
        }
    },
    TEN(10) {
        @Async
        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            int value = start;
            for (int i = 0; i < added; i++) {
                value = await(backend.later(value));
            }
            return Mono.just(value);
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            Mono<Integer> chain = Mono.just(start);
            for (int i = 0; i < added; i++) {
                chain = chain.flatMap(backend::later);
            }
            return chain;
        }
    },
    READY(10) {
        @Async
        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            int value = start;
            for (int i = 0; i < added; i++) {
                value = await(backend.now(value));
            }
            return Mono.just(value);
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            Mono<Integer> chain = Mono.just(start);
            for (int i = 0; i < added; i++) {
                chain = chain.flatMap(backend::now);
            }
            return chain;
        }
    },
    LAYERS(6) {

        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            return awaiting(backend, start, added - 1);
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            return chained(backend, start, added - 1);
        }

        @Async
        private Mono<Integer> awaiting(Backend backend, int start, int depth) {
            return Mono.just(await(depth == 1 ? backend.later(start) : awaiting(backend, start, depth - 1)) + 1);
        }

        private Mono<Integer> chained(Backend backend, int start, int depth) {
            return (depth == 1 ? backend.later(start) : chained(backend, start, depth - 1))
                    .flatMap(value -> Mono.just(value + 1));
        }
    },
    FANOUT(3) {
        @Async
        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            var three = gather(from(backend.later(start)), from(backend.later(0)), from(backend.later(0)));
            List<Integer> all = await(waitFor(three, TIMEOUT));
            return Mono.just(all.get(0) + all.get(1) + all.get(2));
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            return Mono.zip(backend.later(start), backend.later(0), backend.later(0))
                    .timeout(TIMEOUT)
                    .map(all -> all.getT1() + all.getT2() + all.getT3());
        }
    },
    STREAM(100) {

        @Override
        Mono<Integer> withAwaits(Backend backend, int start) {
            return items(backend, start).last();
        }

        @Override
        Mono<Integer> withOperators(Backend backend, int start) {
            return Flux.range(start, added).concatMap(backend::now).last();
        }

        @Async
        private Flux<Integer> items(Backend backend, int start) {
            for (int value : awaitEach(iterate(Flux.range(start, added)))) {
                emit(await(backend.now(value)));
            }
            return Flux.empty();
        }
    };

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    final int added;

    Workload(int added) {
        this.added = added;
    }

    abstract Mono<Integer> withAwaits(Backend backend, int start);

    abstract Mono<Integer> withOperators(Backend backend, int start);
}
