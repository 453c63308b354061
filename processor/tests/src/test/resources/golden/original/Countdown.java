import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.annotations.Async;

class Countdown {
    @Async
    AsyncIterator<Integer> from(int start) {
        for (int left = start; left > 0; left--) {
            emit(left);
            await(sleep(1));
        }
        return end();
    }
}
