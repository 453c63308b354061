package dev.fermata.mutiny;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each step of a body inside Mutiny's callback decorators, which is how Quarkus propagates the request scope and the like.
 * They capture their context as the method is called, as they do for an operator's callback.
 */
final class Decorated implements Executor {
    /** A decorated callback is made once, and one thread may be in it for several bodies, so the step comes through here. */
    private static final ThreadLocal<@Nullable Runnable> STEP = new ThreadLocal<>();

    private static final Supplier<Boolean> RUN_STEP = Decorated::runStep;

    private final Supplier<Boolean> callback;

    private Decorated(Supplier<Boolean> callback) {
        this.callback = callback;
    }

    /** Null if there is no decorator. */
    @SuppressWarnings("ReferenceEquality") // Without one it is the very object.
    static @Nullable Decorated now() {
        Supplier<Boolean> callback = Infrastructure.decorate(RUN_STEP);
        return callback == RUN_STEP ? null : new Decorated(callback);
    }

    private static boolean runStep() {
        Runnable step = requireNonNull(STEP.get());
        STEP.set(null);
        step.run();
        return true;
    }

    @Override
    public void execute(Runnable step) {
        STEP.set(step);
        var unused = callback.get();
    }
}
