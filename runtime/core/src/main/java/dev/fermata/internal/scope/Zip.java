package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Zipper3;
import dev.fermata.Zipper4;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A gather whose values go to the user's function. */
public final class Zip<R extends @Nullable Object> extends Operation<R> {
    private @Nullable Gather<Object> all;
    private @Nullable Object join;

    private Zip(Gather<Object> all, Object join) {
        this.all = all;
        this.join = join;
    }

    /** The function takes as many values as there are awaitables. */
    public static <R extends @Nullable Object> Coroutine<R> of(Object join, Awaitable<?>... all) {
        return new Zip<>(new Gather<>(Arrays.asList(all), false), requireNonNull(join, "join"));
    }

    @Override
    public @Nullable Object operand(int position) {
        return requireNonNull(all).operand(position);
    }

    @Async
    @Override
    protected Coroutine<R> run() {
        Object function = requireNonNull(join);
        Gather<Object> gather = requireNonNull(all);
        join = null;
        all = null;
        List<Object> values = await(gather);
        return result(apply(function, values));
    }

    private R apply(Object function, List<Object> values) {
        Object a = values.get(0);
        Object b = values.get(1);
        return switch (values.size()) {
            case 2 -> Unchecked.<BiFunction<Object, Object, R>>cast(function).apply(a, b);
            case 3 ->
                Unchecked.<Zipper3<Object, Object, Object, R>>cast(function).apply(a, b, values.get(2));
            default ->
                Unchecked.<Zipper4<Object, Object, Object, Object, R>>cast(function)
                        .apply(a, b, values.get(2), values.get(3));
        };
    }
}
