package dev.fermata;


final class ThreadCall {
    static <T> Coroutine<T> of(java.util.concurrent.Executor executor, java.util.concurrent.Callable<T> call) {
        throw new UnsupportedOperationException();
    }
}
