package example.subclass;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import example.library.Store;
import java.io.IOException;

final class SlowStore extends Store {
    @Async
    @Override
    public Coroutine<String> load(String key) throws IOException {
        await(sleep(10));
        return result("slow " + await(super.load(key)));
    }
}
