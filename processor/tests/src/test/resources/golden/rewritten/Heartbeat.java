// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;

class Heartbeat {
    void start(Runnable beat) {
        createTask(StateMachine.of(new StateMachine<Object>(StateMachine.FORMAT) {
            protected StackTraceElement position() { return at("start", "Heartbeat.java", 8, 11); }
        }, state -> {
            while (true) {
                if (state.isRunning()) beat.run();
                // 11: await(sleep(1))
                if (state.isRunning()) state.start(sleep(1));
                if (state.suspendsAt(1)) return state.suspended();
                state.awaited();
            }
        }));
    }
}
