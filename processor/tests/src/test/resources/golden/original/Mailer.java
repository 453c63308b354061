import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.List;

abstract class Mailer {
    abstract Coroutine<Boolean> send(String address);

    @Async
    Coroutine<Integer> sendAll(List<String> addresses) {
        int sent = 0;
        for (String address : addresses) {
            if (await(send(address))) {
                sent++;
            }
        }
        return result(sent);
    }
}
