// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
import java.util.Iterator;
import java.util.List;

abstract class Mailer {
    abstract Coroutine<Boolean> send(String address);

    @Async
    Coroutine<Integer> sendAll(List<String> addresses) {
        class SendAllState extends StateMachine<Integer> {
            int sent;
            Iterator<String> addressesIterator;
            Integer save(int a, Iterator<String> b) { sent = a; addressesIterator = b; return null; }
            protected void release() { save(0, null); }
            protected StackTraceElement position() { return at("sendAll", "Mailer.java", 11, 14); }
        }
        Step<SendAllState, Integer> step = machine -> {
            int sent = machine.sent;
            Iterator<String> addressesIterator = machine.addressesIterator;
            if (machine.isRunning()) {
                sent = 0;
                addressesIterator = addresses.iterator();
            }
            while (machine.isResuming() || addressesIterator.hasNext()) {
                if (machine.isRunning()) {
                    String address = addressesIterator.next();
                    if (machine.suspendsOn(send(address), 1)) return machine.save(sent, addressesIterator); // line 14
                }
                if (machine.<Boolean>awaited()) {
                    sent++;
                }
            }
            return sent;
        };
        return StateMachine.of(new SendAllState(), step);
    }
}
