package example;

import static dev.fermata.Asyncio.*;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

final class Account {
    int balance;

    @Async
    Coroutine<Void> deposit(int amount) {
        int before = balance;
        await(sleep(ofMillis(10)));
        balance = before + amount;
        return done();
    }
}
