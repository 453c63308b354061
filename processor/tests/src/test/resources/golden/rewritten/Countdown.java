// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;

class Countdown {
    @Async
    AsyncIterator<Integer> from(int start) {
        class FromState extends StateMachine<Void> {
            int left;
            Void save(int a) { left = a; return null; }
            protected StackTraceElement position() { return at("from", "Countdown.java", 11, 13, 14); }
        }
        @SuppressWarnings("fallthrough") Step<FromState, Void> step = machine -> {
            int left = machine.left;
            if (machine.isRunning()) { left = start; }
            for (; machine.isResuming() || left > 0; left--) {
                switch (machine.resumePoint()) {
                    case 0:
                        if (machine.suspendsOn(machine.emit(left), 1)) return machine.save(left); // line 13
                    case 1:
                        machine.awaited();
                        if (machine.suspendsOn(sleep(1), 2)) return machine.save(left); // line 14
                    case 2:
                        machine.awaited();
                }
            }
            return null;
        };
        return StateMachine.generator(new FromState(), step);
    }
}
