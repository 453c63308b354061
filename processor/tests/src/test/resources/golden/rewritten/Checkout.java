// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;

abstract class Checkout {
    abstract Coroutine<Integer> price(String item);

    abstract Coroutine<Integer> shipping(int subtotal);

    @Async
    Coroutine<Integer> total(String item, int count) {
        return new TotalState(this, item, count);
    }

    private Integer totalStep(TotalState state, String item, int count) throws Throwable {
        int subtotal = state.subtotal;
        if (state.reaches(1)) {
            // 13: await(price(item))
            if (state.isRunning()) state.start(price(item));
            if (state.suspendsAt(1)) return state.suspended();
            subtotal = count * state.<Integer>awaited();
        }
        // 14: await(shipping(subtotal))
        if (state.isRunning()) state.start(shipping(subtotal));
        if (state.suspendsAt(2)) {
            state.subtotal = subtotal;
            return state.suspended();
        }
        return subtotal + state.<Integer>awaited();
    }

    private static final class TotalState extends StateMachine<Integer> {
        Checkout self;
        String item;
        int count;
        int subtotal;

        TotalState(Checkout self, String item, int count) {
            super(FORMAT);
            this.self = self;
            this.item = item;
            this.count = count;
        }

        public Object run() throws Throwable {
            return self.totalStep(this, item, count);
        }

        // The same as the inherited method. A copy in each class lets the JIT inline through awaits.
        public void start(Awaitable<?> awaitable) throws Throwable {
            if (awaitable instanceof StateMachine<?> callee && calls(callee)) {
                try {
                    returned(callee, callee.run());
                } catch (Throwable failure) {
                    throw failed(callee, failure);
                }
            } else {
                waitFor(awaitable);
            }
        }

        protected void dropArguments() { self = null; item = null; }
        protected StackTraceElement position() { return at("total", "Checkout.java", 12, 13, 14); }
    }
}
