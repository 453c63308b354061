package example.library;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.List;

public class Store {
    @Async
    public Coroutine<String> load(String key) throws IOException {
        await(sleep(1));
        if (key.isEmpty()) {
            throw new IOException("no key");
        }
        return result("value of " + key);
    }

    @Async
    public final AsyncIterator<String> loadAll(List<String> keys) throws IOException {
        for (String key : keys) {
            emit(await(load(key)));
        }
        return end();
    }
}
