package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A gather of two whose values go to the user's function. */
public final class Zip<R extends @Nullable Object> extends Operation<R> {
    private @Nullable Coroutine<List<Object>> both;
    private @Nullable BiFunction<Object, Object, R> join;

    private Zip(Coroutine<List<Object>> both, BiFunction<Object, Object, R> join) {
        this.both = both;
        this.join = join;
    }

    public static <R extends @Nullable Object> Coroutine<R> of(Awaitable<?> a, Awaitable<?> b, Object join) {
        return new Zip<>(Gather.<Object>values(Arrays.asList(a, b)), Unchecked.cast(requireNonNull(join, "join")));
    }

    @Async
    @Override
    protected Coroutine<R> run() {
        BiFunction<Object, Object, R> function = requireNonNull(join);
        Coroutine<List<Object>> gather = requireNonNull(both);
        join = null;
        both = null;
        List<Object> values = await(gather);
        return result(function.apply(values.get(0), values.get(1)));
    }
}
