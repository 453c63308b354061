package example.kitchen;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

/** Cooks. */
public final class Kitchen {
    private Kitchen() {}

    /**
     * Cooks one dish.
     *
     * @param dish what to cook
     * @return the dish, hot
     */
    @Async
    public static Coroutine<String> cook(String dish) {
        await(sleep(0));
        return result("hot " + dish);
    }

    /**
     * Prints a meal, and the module that made it.
     *
     * @param args ignored
     */
    public static void main(String[] args) {
        System.out.println(run(gather(cook("tea"), cook("toast"))) + " from " + Kitchen.class.getModule());
    }
}
