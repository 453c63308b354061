package dev.fermata;


final class Race {
    static <T> Coroutine<T> of(Iterable<? extends Awaitable<? extends T>> all) {
        throw new UnsupportedOperationException();
    }
}
