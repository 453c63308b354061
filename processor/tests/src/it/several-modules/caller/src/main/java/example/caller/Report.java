package example.caller;

import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import example.library.Store;
import java.io.IOException;
import java.util.List;

final class Report {
    private Report() {}

    @Async
    static Coroutine<String> of(String... keys) {
        StringBuilder text = new StringBuilder();
        try {
            for (String value : awaitEach(new Store().loadAll(List.of(keys)))) {
                text.append(value).append("; ");
            }
        } catch (IOException e) {
            text.append(e.getMessage());
        }
        return result(text.toString());
    }
}
