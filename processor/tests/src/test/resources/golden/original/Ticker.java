import static dev.fermata.Asyncio.emit;

import dev.fermata.annotations.Async;
import java.util.concurrent.Flow;

abstract class Ticker {
    abstract Flow.Publisher<Integer> live();

    @Async
    Flow.Publisher<Integer> countdownThenLive(int left) {
        while (left > 0) {
            emit(left--);
        }
        return live();
    }
}
