package dev.fermata.vertx;

import dev.fermata.adapter.Adapters;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A task's future on Vert.x 4.5, which notices whether anybody looks at its failure. */
final class WatchedFuture<T extends @Nullable Object> extends Forwarder<Future<T>> {
    /** Whether {@code compose} and the like take a stand-in. Vert.x 4.5 casts to this interface, and 5 to a class. */
    static final boolean IS_POSSIBLE = interfacesOf(Promise.promise().getClass()).stream()
            .anyMatch(face -> face.getName().equals("io.vertx.core.impl.future.FutureInternal"));

    /** Every other method adds a listener. */
    private static final Set<String> BLIND_TO_THE_CAUSE =
            Set.of("isComplete", "succeeded", "failed", "result", "context", "equals", "hashCode", "toString");

    final Future<T> standIn;

    private final Promise<T> promise;
    private final AtomicBoolean isFailureSeen = new AtomicBoolean();

    WatchedFuture(Promise<T> promise) {
        super(promise.future());
        this.promise = promise;
        standIn = newProxy();
    }

    void fail(Throwable failure) {
        promise.tryFail(failure);
        Adapters.reportUnlessSeen(standIn, failure, isFailureSeen::get);
    }

    @Override
    @SuppressWarnings("unchecked") // It is given to this future.
    @Nullable
    Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (arguments.length == 1 && arguments[0] instanceof FutureListener<?> await) {
            // An await may have left by the time of the failure. If it hasn't, it asks for the cause.
            target.onComplete(ended -> ((FutureListener<T>) await).handle(standIn));
            return proxy;
        }
        String name = method.getName();
        if (name.equals("cause") ? target.failed() : !BLIND_TO_THE_CAUSE.contains(name)) {
            isFailureSeen.set(true);
        }
        return forward(proxy, method, arguments);
    }
}
