package dev.fermata;


final class Shield {
    static <T> Coroutine<T> of(Awaitable<T> awaitable) {
        throw new UnsupportedOperationException();
    }
}
