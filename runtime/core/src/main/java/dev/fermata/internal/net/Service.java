package dev.fermata.internal.net;

import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;

/** What a server does with each connection. It takes charge of closing that. */
public interface Service {
    Coroutine<Void> serve(Transport transport) throws Exception;

    /** Serves an arrival on the running loop. */
    @Async
    default Coroutine<Void> takeAndServe(Listener.Arrival arrival) {
        try {
            Transport transport = arrival.take();
            return transport == null ? done() : serve(transport);
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
    }
}
