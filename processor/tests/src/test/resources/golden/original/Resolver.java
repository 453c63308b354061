import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

abstract class Resolver {
    abstract Coroutine<Boolean> exists(String host);

    @Async
    Coroutine<String> describe(Object address) {
        if (address instanceof String host && await(exists(host))) {
            return result("host " + host);
        }
        return result("unknown");
    }
}
