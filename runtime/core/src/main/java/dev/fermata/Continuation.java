package dev.fermata;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The waiting end of {@link Asyncio#suspend}: a callback uses it to end the await.
 *
 * <pre>{@code
 * Coroutine<Reply> call(Request request) {
 *     return suspend(waiting -> {
 *         Call call = client.send(request, waiting::resume, waiting::fail);
 *         waiting.onCancel(call::abort);
 *         waiting.onDiscard(Reply::close);
 *     });
 * }
 * }</pre>
 *
 * @param <T> the type of the value that the await returns
 */
public interface Continuation<T extends @Nullable Object> {
    /**
     * Ends the await with a value, which may be null. Safe from any thread.
     *
     * @return false if the await had ended or been cancelled. The value then goes to {@link #onDiscard}.
     */
    boolean resume(T value);

    /**
     * Makes the await throw the failure as itself. Safe from any thread.
     *
     * @return false if the await had ended or been cancelled. The failure is then the caller's to deal with.
     */
    boolean fail(Throwable failure);

    /**
     * Says how to stop the operation. That runs once, on the loop's thread, if a cancel comes before the callback.
     *
     * @throws IllegalStateException outside the lambda that was passed to {@code suspend}
     */
    void onCancel(Runnable stop);

    /**
     * Says how to release a value that never reaches your code: one that comes late, that a cancel overtakes, or that a
     * {@code gather} or {@code race} doesn't pass on. That runs on the loop's thread, or on the resuming one once the loop
     * has ended.
     *
     * @throws IllegalStateException outside the lambda that was passed to {@code suspend}
     */
    void onDiscard(Consumer<? super T> release);
}
