package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs awaitables concurrently, and lists their values or their outcomes. */
public final class Gather<T extends @Nullable Object> extends ConcurrentOperation<List<T>> {
    private final boolean settled;

    Gather(Iterable<? extends Awaitable<?>> all, boolean settled) {
        super(all);
        this.settled = settled;
    }

    /** The first failure cancels the rest. */
    public static <T extends @Nullable Object> Coroutine<List<T>> values(
            Iterable<? extends Awaitable<? extends T>> all) {
        return new Gather<>(all, false);
    }

    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> outcomes(
            Iterable<? extends Awaitable<? extends T>> all) {
        return new Gather<>(all, true);
    }

    @Async
    @Override
    protected Coroutine<List<T>> run() {
        Children children = new Children(Fibers.current(), "a gather") {
            @Override
            void childEnded(Completion child) {
                if (!settled && !Completions.hasSucceeded(child)) {
                    unwind(Completions.failure(child));
                }
            }
        };
        start(children);
        await(join(children));
        List<T> results = children.failed.isEmpty() ? new ArrayList<>(size()) : new WithFailures<>(children.failed);
        for (Completion child : children.all) {
            results.add(Unchecked.cast(settled ? Tasks.outcomeOf(child) : Completions.resultNow(child)));
        }
        return result(results);
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        List<?> results = (List<?>) requireNonNull(value);
        for (int i = 0; i < size(); i++) {
            if (!settled) {
                discardValueOf(i, results.get(i));
            } else if (results.get(i) instanceof Outcome.Success<?> success) {
                discardValueOf(i, success.value());
            }
        }
        if (results instanceof WithFailures<?> unseen) {
            Children.report(unseen.failed, null);
        }
    }

    /** Outcomes that know which children failed. The gather can't, since a finished coroutine keeps nothing. */
    private static final class WithFailures<T extends @Nullable Object> extends ArrayList<T> {
        private static final long serialVersionUID = 1L;

        final transient List<Completion> failed;

        WithFailures(List<Completion> failed) {
            this.failed = failed;
        }
    }
}
