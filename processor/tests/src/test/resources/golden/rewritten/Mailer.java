// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import java.util.Iterator;
import java.util.List;

abstract class Mailer {
    abstract Coroutine<Boolean> send(String address);

    @Async
    Coroutine<Integer> sendAll(List<String> addresses) {
        return new SendAllState(this, addresses);
    }

    private Integer sendAllStep(SendAllState state, List<String> addresses) throws Throwable {
        int sent = state.isRunning() ? 0 : state.sent;
        Iterator<String> addressesIterator = state.isRunning() ? addresses.iterator() : state.addressesIterator;
        while (state.isResuming() || addressesIterator.hasNext()) {
            String address = state.isRunning() ? addressesIterator.next() : null;
            // 14: await(send(address))
            if (state.isRunning()) state.start(send(address));
            if (state.suspendsAt(1)) {
                state.sent = sent;
                state.addressesIterator = addressesIterator;
                return state.suspended();
            }
            if (state.<Boolean>awaited()) {
                sent++;
            }
        }
        return sent;
    }

    private static final class SendAllState extends StateMachine<Integer> {
        Mailer self;
        List<String> addresses;
        int sent;
        Iterator<String> addressesIterator;

        SendAllState(Mailer self, List<String> addresses) {
            super(FORMAT);
            this.self = self;
            this.addresses = addresses;
        }

        public Object run() throws Throwable {
            return self.sendAllStep(this, addresses);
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

        protected void dropArguments() { self = null; addresses = null; }
        protected void dropVariables() { addressesIterator = null; }
        protected StackTraceElement position() { return at("sendAll", "Mailer.java", 11, 14); }
    }
}
