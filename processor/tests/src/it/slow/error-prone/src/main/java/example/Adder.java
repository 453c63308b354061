package example;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

/** What this becomes reassigns variables and omits braces, which the build's checks forbid. */
final class Adder {
    private Adder() {}

    @Async
    static Coroutine<Integer> add(int left, int right) {
        int first = await(Later.of(left));
        return result(first + await(Later.of(right)));
    }
}

/** A second class, since Error Prone looks at a file only when its last class is done. */
final class Later {
    private Later() {}

    @Async
    static Coroutine<Integer> of(int value) {
        await(sleep(0));
        return result(value);
    }
}
