package example;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.ArrayList;
import java.util.List;
import lombok.Getter;
import lombok.NonNull;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import lombok.val;

@RequiredArgsConstructor
final class Account {
    @Getter
    private final String owner;

    @Value
    static class Receipt {
        String text;
        int total;
    }

    @Async
    Coroutine<Receipt> pay(@NonNull String payee, List<Integer> amounts) {
        val parties = new ArrayList<String>();
        parties.add(getOwner());
        int total = 0;
        for (val amount : amounts) {
            await(sleep(0));
            total += amount;
        }
        val name = await(async(() -> payee.strip()));
        parties.add(name);
        return result(new Receipt(String.join(" to ", parties), total));
    }
}
