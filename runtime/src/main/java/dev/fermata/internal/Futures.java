package dev.fermata.internal;


final class Futures {
    static <T> java.util.concurrent.CompletableFuture<T> start(dev.fermata.Coroutine<T> coroutine) {
        throw new UnsupportedOperationException();
    }
}
