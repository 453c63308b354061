package example;

import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

/** Each method has one bug. */
abstract class Planted {
    abstract Coroutine<String> name();

    @Async
    Coroutine<Integer> dereferencesNull(boolean known) {
        await(sleep(0));
        String name = null;
        if (known) {
            name = "Ada";
        }
        return result(name.length());
    }

    @Async
    Coroutine<String> dropsAResult() {
        String name = await(name());
        name.trim();
        return result(name);
    }

    Coroutine<Boolean> comparesInABlock() {
        return async(() -> await(name()).equals(new StringBuilder("Ada")));
    }
}
