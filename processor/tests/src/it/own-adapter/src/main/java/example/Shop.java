package example;

import static com.google.common.util.concurrent.Futures.immediateFuture;
import static dev.fermata.Asyncio.*;
import static example.GuavaAsync.*;
import static java.time.Duration.ofSeconds;

import com.google.common.util.concurrent.ListenableFuture;
import dev.fermata.annotations.Async;

abstract class Shop {
    abstract ListenableFuture<Integer> price(String item);

    abstract ListenableFuture<Integer> shipping(String item);

    @Async
    ListenableFuture<Integer> total(String item) {
        int price = await(price(item));
        int shipping = await(waitFor(owned(shipping(item)), ofSeconds(30)));
        return immediateFuture(price + shipping);
    }
}
