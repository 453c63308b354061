package example;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import com.google.auto.value.AutoValue;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import org.mapstruct.Mapper;

final class Orders {
    private Orders() {}

    @AutoValue
    abstract static class Order {
        public abstract String getItem();

        public abstract int getCount();

        @Async
        Coroutine<Order> doubled() {
            var copy = new AutoValue_Orders_Order(getItem(), 2 * getCount());
            await(sleep(0));
            return result(copy);
        }
    }

    public record Line(String item, int count) {}

    @Mapper
    interface Lines {
        Line of(Order order);
    }

    @Async
    static Coroutine<Line> twice(String item, int count) {
        return result(new Orders$LinesImpl().of(await(new AutoValue_Orders_Order(item, count).doubled())));
    }
}
