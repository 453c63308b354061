package dev.fermata;


final class StageWait {
    static <T> Coroutine<T> of(java.util.concurrent.CompletionStage<T> stage) {
        throw new UnsupportedOperationException();
    }
}
