import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

abstract class Dispatcher {
    abstract Coroutine<String> read(String key);

    abstract Coroutine<Void> delete(String key);

    @Async
    Coroutine<String> answer(String command, String key) {
        String reply = "OK";
        switch (command) {
            case "GET":
                reply = await(read(key));
                break;
            case "TAKE":
                reply = await(read(key));
                await(delete(key));
                break;
            default:
                reply = "unknown command";
        }
        return result(reply);
    }
}
