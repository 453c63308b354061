package dev.fermata.combined;

import static dev.fermata.Asyncio.*;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.concurrent.Callable;

/** Lets a stream of one item stand for a value. */
final class Single {
    private Single() {}

    @Async
    static AsyncIterator<String> emitting(Callable<Coroutine<String>> body) throws Exception {
        emit(await(body.call()));
        return end();
    }

    @Async
    static Coroutine<String> last(AsyncIterator<String> items) {
        String last = null;
        for (String item : awaitEach(items)) {
            last = item;
        }
        return result(last);
    }
}
