package dev.fermata.mutiny;

import dev.fermata.adapter.Parent;
import dev.fermata.mutiny.internal.AwaitContext;
import dev.fermata.mutiny.internal.OperatorCleanup;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.MultiSubscriberAdapter;
import java.util.concurrent.Flow;

/** Adds the Context of the task that iterates to its subscriber. */
final class MultiReader<T> extends MultiSubscriberAdapter<T> {
    private final Parent iteration;
    private final AwaitContext context;

    MultiReader(Flow.Subscriber<? super T> reader, Parent iteration) {
        super(reader);
        this.iteration = iteration;
        context = TaskContext.of(iteration);
    }

    @Override
    public Context context() {
        return context.copy;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        super.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {
                subscription.request(count);
            }

            @Override
            public void cancel() {
                OperatorCleanup.track(iteration, subscription::cancel);
            }
        });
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
