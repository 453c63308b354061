package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import org.jspecify.annotations.Nullable;

/** Runs awaitables concurrently, and ends as the first does once the others have been cancelled and have ended. */
public final class Race<T extends @Nullable Object> extends ConcurrentOperation<T> {
    private int winner = -1;

    private Race(Iterable<? extends Awaitable<? extends T>> all) {
        super(all);
        if (size() == 0) {
            throw new IllegalArgumentException("A race of nothing would never end");
        }
    }

    public static <T extends @Nullable Object> Coroutine<T> of(Iterable<? extends Awaitable<? extends T>> all) {
        return new Race<>(all);
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        Children children = new Children(Fibers.current(), "a race") {
            @Override
            boolean startsInOrder() {
                return true;
            }

            @Override
            void childEnded(Completion child) {
                if (winner < 0) {
                    winner = all.indexOf(child);
                    unwind(null);
                }
            }
        };
        start(children);
        await(join(children));
        Completion first = children.all.get(winner);
        discardAllBut(winner, children);
        children.leave(Completions.failure(first));
        return result(Unchecked.<T>cast(Completions.resultNow(first)));
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        discardValueOf(winner, value);
    }
}
