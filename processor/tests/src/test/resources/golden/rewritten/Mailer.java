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
        final class SendAllState extends StateMachine<Integer> {
            int sent;
            Iterator<String> addressesIterator;
            @Override protected void release() { addressesIterator = null; }
            @Override protected StackTraceElement position() { return at("sendAll", "Mailer.java", 11, 14); }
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
                    // Mailer.java:14  await(send(address))
                    if (machine.suspendsOn(send(address), 1)) {
                        machine.sent = sent;
                        machine.addressesIterator = addressesIterator;
                        return machine.suspended();
                    }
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
