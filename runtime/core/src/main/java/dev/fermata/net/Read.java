package dev.fermata.net;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import java.nio.channels.SelectionKey;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Makes attempts at a read, and waits for the socket between them. */
final class Read<T extends @Nullable Object> extends Coroutine<T> {
    /** What an attempt gives when the socket has nothing for it. */
    static final Object BLOCKED = new Object();

    /** What an attempt gives when it has got further, and needs another. */
    static final Object AGAIN = new Object();

    private final Endpoint endpoint;
    /** It must take no bytes unless it gives the result. */
    private final Callable<@Nullable Object> attempt;

    Read(Endpoint endpoint, Callable<@Nullable Object> attempt) {
        this.endpoint = endpoint;
        this.attempt = attempt;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        takeOutcome();
        endpoint.checkUsable();
        while (!endpoint.hasUsedItsTurn()) {
            Object result = attempt.call();
            if (result == BLOCKED) {
                suspendOn(endpoint.whenReady(SelectionKey.OP_READ));
                return null;
            } else if (result != AGAIN) {
                return result;
            }
        }
        suspendForATurn();
        return null;
    }
}
