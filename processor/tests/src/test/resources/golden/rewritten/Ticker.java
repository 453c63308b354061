// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.Asyncio;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
import java.util.concurrent.Flow;

abstract class Ticker {
    abstract Flow.Publisher<Integer> live();

    @Async
    Flow.Publisher<Integer> countdownThenLive(int left) {
        class CountdownThenLiveState extends StateMachine<Void> {
            int leftNow;
            Void save(int a) { leftNow = a; return null; }
            protected StackTraceElement position() { return at("countdownThenLive", "Ticker.java", 10, 12, 14); }
        }
        @SuppressWarnings("fallthrough") Step<CountdownThenLiveState, Void> step = machine -> {
            int leftNow = machine.leftNow;
            switch (machine.resumePoint()) {
                case 0:
                    leftNow = left;
                case 1:
                    while (machine.isResuming() || leftNow > 0) {
                        if (machine.isRunning()) {
                            if (machine.suspendsOn(machine.emit(leftNow--), 1)) return machine.save(leftNow); // line 12
                        }
                        machine.awaited();
                    }
                    if (machine.suspendsOn(machine.continueWith(Asyncio.iterate(live())), 2)) return machine.suspended(); // line 14
                case 2: default:
                    machine.awaited();
                    return null;
            }
        };
        return Asyncio.publish(() -> StateMachine.generator(new CountdownThenLiveState(), step));
    }
}
