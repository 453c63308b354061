import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

abstract class Checkout {
    abstract Coroutine<Integer> price(String item);

    abstract Coroutine<Integer> shipping(int subtotal);

    @Async
    Coroutine<Integer> total(String item, int count) {
        int subtotal = count * await(price(item));
        return result(subtotal + await(shipping(subtotal)));
    }
}
