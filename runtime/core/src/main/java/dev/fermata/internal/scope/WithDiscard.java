package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.WrappingOperation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A coroutine of the user's, with their way to release its value. */
public final class WithDiscard<T extends @Nullable Object> extends WrappingOperation<T> {
    private WithDiscard(Coroutine<T> coroutine, Consumer<? super T> onDiscard) {
        super(coroutine);
        discardWith(Unchecked.cast(requireNonNull(onDiscard, "onDiscard")));
    }

    public static <T extends @Nullable Object> Coroutine<T> of(Coroutine<T> coroutine, Consumer<? super T> onDiscard) {
        return new WithDiscard<>(coroutine, onDiscard);
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        return result(await(takeInner()));
    }

    /** The value of {@code result(x)} exists before anything runs. */
    @Override
    protected Coroutine<T> runCancelled() {
        Awaitable<T> inner = takeInner();
        return inner instanceof Finished<T> finished ? finished : CancelAll.inPlaceOf(inner);
    }
}
