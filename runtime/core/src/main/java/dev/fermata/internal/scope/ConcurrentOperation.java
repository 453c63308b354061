package dev.fermata.internal.scope;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.primitive.Discardable;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Tasks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation that runs awaitables as its children, and gives back the values that it doesn't pass on. */
abstract class ConcurrentOperation<T extends @Nullable Object> extends Operation<T> {
    private List<Awaitable<?>> awaitables;

    /** For each child, what takes its value back. */
    private final @Nullable Discardable[] sources;

    ConcurrentOperation(Iterable<? extends Awaitable<?>> all) {
        awaitables = Tasks.listOf(all);
        sources = new Discardable[awaitables.size()];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = Discardable.of(awaitables.get(i));
        }
    }

    final int size() {
        return sources.length;
    }

    @Override
    public final Object operand(int position) {
        return awaitables.get(position);
    }

    final void start(Children children) {
        List<Awaitable<?>> unstarted = awaitables;
        awaitables = List.of();
        children.start(unstarted, childDepth());
    }

    /** Waits for the children. If that throws, none of their values is passed on. */
    @Async
    final Coroutine<Void> join(Children children) {
        try {
            return children.join();
        } catch (Throwable failure) {
            discardAllBut(-1, children);
            throw failure;
        }
    }

    final void discardAllBut(int kept, Children children) {
        for (int i = 0; i < sources.length; i++) {
            if (i != kept) {
                Tasks.discardValue(children.all.get(i), sources[i]);
            }
        }
    }

    final void discardValueOf(int child, @Nullable Object value) {
        Tasks.discard(sources[child], value);
    }
}
