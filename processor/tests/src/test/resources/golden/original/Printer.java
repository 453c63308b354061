import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

abstract class Printer {
    abstract Coroutine<Void> print(String line);

    @Async
    Coroutine<Void> printHeader(AsyncIterator<String> lines) {
        for (String line : awaitEach(lines)) {
            if (line.isEmpty()) {
                break;
            }
            await(print(line));
        }
        return done();
    }
}
