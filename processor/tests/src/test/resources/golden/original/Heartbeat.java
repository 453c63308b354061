import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

class Heartbeat {
    void start(Runnable beat) {
        createTask(async(() -> {
            while (true) {
                beat.run();
                await(sleep(1));
            }
        }));
    }
}
