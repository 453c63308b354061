package dev.fermata.bench.reactor;

import io.netty.channel.EventLoop;
import reactor.core.publisher.Mono;

/** What a handler calls. Each answer is one more than the question. */
record Backend(EventLoop eventLoop) {
    /** In the event loop's next task, as a response comes. */
    Mono<Integer> later(int value) {
        return Mono.create(sink -> eventLoop.execute(() -> sink.success(value + 1)));
    }

    /** Inside {@code subscribe}, as a cache hit comes. */
    Mono<Integer> now(int value) {
        return Mono.fromSupplier(() -> value + 1);
    }
}
