// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;

abstract class Checkout {
    abstract Coroutine<Integer> price(String item);

    abstract Coroutine<Integer> shipping(int subtotal);

    @Async
    Coroutine<Integer> total(String item, int count) {
        final class TotalState extends StateMachine<Integer> {
            int subtotal;
            @Override protected StackTraceElement position() { return at("total", "Checkout.java", 12, 13, 14); }
        }
        Step<TotalState, Integer> step = machine -> {
            if (machine.isRunning()) {
                // Checkout.java:13  await(price(item))
                if (machine.suspendsOn(price(item), 1)) return machine.suspended();
            }
            int subtotal = machine.subtotal;
            if (machine.reaches(1)) {
                subtotal = count * machine.<Integer>awaited();
                // Checkout.java:14  await(shipping(subtotal))
                if (machine.suspendsOn(shipping(subtotal), 2)) {
                    machine.subtotal = subtotal;
                    return machine.suspended();
                }
            }
            return subtotal + machine.<Integer>awaited();
        };
        return StateMachine.of(new TotalState(), step);
    }
}
