package dev.fermata.mutiny;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.MultiSubscriberAdapter;
import java.util.concurrent.Flow;

/** Adds the running task's context to the subscriber of {@code iterate}. */
final class MultiReader<T> extends MultiSubscriberAdapter<T> {
    private final Context context = TaskContext.current();

    MultiReader(Flow.Subscriber<? super T> reader) {
        super(reader);
    }

    @Override
    public Context context() {
        return context;
    }
}
