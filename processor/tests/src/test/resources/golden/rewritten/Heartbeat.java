// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;

class Heartbeat {
    void start(Runnable beat) {
        createTask(StateMachine.of(new StateMachine<Object>() {
            protected StackTraceElement position() { return at("start", "Heartbeat.java", 8, 11); }
        }, machine -> {
            while (true) {
                if (machine.isRunning()) {
                    beat.run();
                    if (machine.suspendsOn(sleep(1), 1)) return machine.suspended(); // line 11
                }
                machine.awaited();
            }
        }));
    }
}
