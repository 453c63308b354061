import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.io.Writer;

abstract class Report {
    abstract Writer open();

    abstract Coroutine<String> summary();

    @Async
    Coroutine<Void> save() throws IOException {
        try (Writer out = open()) {
            out.write(await(summary()));
        }
        return done();
    }
}
