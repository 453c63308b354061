package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.StageWait;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Discardable;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.primitive.WrappingOperation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for something without passing a cancel on to it. */
public final class Shield<T extends @Nullable Object> extends WrappingOperation<T> {
    private Shield(Awaitable<T> awaitable) {
        super(awaitable);
    }

    public static <T extends @Nullable Object> Coroutine<T> of(Awaitable<T> awaitable) {
        return new Shield<>(awaitable);
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        Awaitable<T> inner = takeInner();
        if (inner instanceof StageWait<T> stage) {
            return stage.shielded();
        } else if (inner instanceof Discardable source && source.onlyTakes() && !hasOnDiscard()) {
            return result(await(inner));
        }
        boolean ownsValue = inner instanceof Coroutine;
        Completion work = Tasks.startChildren(List.of(inner), childDepth()).get(0);
        if (!Completions.isDone(work)) {
            Waiter waiter = new Shielded(work, ownsValue && hasOwnDiscard(inner) ? this : null);
            Completions.listen(work, waiter);
            await(park(waiter));
        }
        return result(Unchecked.<T>cast(Completions.resultNow(work)));
    }

    /** A listener stays with the work for as long as that runs, so there is none where it would have nothing to do. */
    private boolean hasOwnDiscard(Awaitable<T> inner) {
        return hasOnDiscard() || inner instanceof Discardable;
    }

    private static final class Shielded extends Waiter {
        private final Completion work;
        private final @Nullable Discardable source;

        Shielded(Completion work, @Nullable Discardable source) {
            this.work = work;
            this.source = source;
        }

        @Override
        protected void cancelled() {
            if (source != null) {
                Completions.listen(work, new Waiter() {
                    @Override
                    protected void woken() {
                        Tasks.discardValue(work, source);
                    }
                });
            }
        }

        @Override
        public Completion awaited() {
            return work;
        }

        @Override
        public String describe() {
            return Completions.future(work) + " behind a shield";
        }
    }
}
