package dev.fermata.mutiny;

import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.MultiSubscriberAdapter;
import java.util.concurrent.Flow;

/** Adds the Context of the task that iterates to its subscriber. */
final class MultiReader<T> extends MultiSubscriberAdapter<T> {
    private final AwaitContext context;

    MultiReader(Flow.Subscriber<? super T> reader, Parent iteration) {
        super(reader);
        context = TaskContext.of(iteration);
    }

    @Override
    public Context context() {
        return context.copy;
    }

    @Override
    public void onItem(T item) {
        context.writeBack();
        super.onItem(item);
    }

    @Override
    public void onFailure(Throwable failure) {
        context.writeBack();
        super.onFailure(failure);
    }

    @Override
    public void onCompletion() {
        context.writeBack();
        super.onCompletion();
    }
}
