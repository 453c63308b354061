import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

abstract class Session {
    abstract Coroutine<String> query(String sql);

    abstract Coroutine<Void> disconnect();

    @Async
    Coroutine<String> queryOnce(String sql) {
        try {
            return query(sql);
        } finally {
            await(disconnect());
        }
    }
}
