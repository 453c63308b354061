package dev.fermata;


final class AsCompleted {
    static <T> AsyncIterator<T> of(Iterable<? extends Awaitable<? extends T>> all) {
        throw new UnsupportedOperationException();
    }
}
