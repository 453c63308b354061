package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.library.Park.park;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for something without passing a cancel on to it. */
public final class Shield<T extends @Nullable Object> extends Wrapper<T> {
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
        if (inner instanceof Stage<T> stage) {
            return stage.shielded();
        } else if (inner instanceof Releasing source && source.onlyTakes() && !isMarked()) {
            return result(await(inner));
        }
        boolean ownsValue = inner instanceof Coroutine;
        Completion work = Tasks.startChildren(List.of(inner), childDepth()).get(0);
        if (!Completions.isDone(work)) {
            Waiter waiter = new Shielded(work, ownsValue && hasOwnRelease(inner) ? this : null);
            Completions.listen(work, waiter);
            await(park(waiter));
        }
        return result(Unchecked.<T>cast(Completions.resultNow(work)));
    }

    /** A listener stays with the work for as long as that runs, so there is none where it would have nothing to do. */
    private boolean hasOwnRelease(Awaitable<T> inner) {
        return isMarked() || inner instanceof Releasing;
    }

    private static final class Shielded extends Waiter {
        private final Completion work;
        private final @Nullable Releasing source;

        Shielded(Completion work, @Nullable Releasing source) {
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
