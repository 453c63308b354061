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
        class TotalState extends StateMachine<Integer> {
            int subtotal;
            Integer save(int a) { subtotal = a; return null; }
            protected StackTraceElement position() { return at("total", "Checkout.java", 12, 13, 14); }
        }
        @SuppressWarnings("fallthrough") Step<TotalState, Integer> step = machine -> {
            int subtotal = machine.subtotal;
            switch (machine.resumePoint()) {
                case 0:
                    if (machine.suspendsOn(price(item), 1)) return machine.suspended(); // line 13
                case 1:
                    subtotal = count * machine.<Integer>awaited();
                    if (machine.suspendsOn(shipping(subtotal), 2)) return machine.save(subtotal); // line 14
                case 2: default:
                    return subtotal + machine.<Integer>awaited();
            }
        };
        return StateMachine.of(new TotalState(), step);
    }
}
