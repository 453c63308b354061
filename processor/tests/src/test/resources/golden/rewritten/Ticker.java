// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.Asyncio;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import java.util.concurrent.Flow;

abstract class Ticker {
    abstract Flow.Publisher<Integer> live();

    @Async
    Flow.Publisher<Integer> countdownThenLive(int left) {
        return Asyncio.publish(() -> StateMachine.generator(new CountdownThenLiveState(this, left)));
    }

    private Void countdownThenLiveStep(CountdownThenLiveState state, int left) throws Throwable {
        while (state.isResuming() || left > 0) {
            // 12: emit(left--)
            if (state.isRunning()) state.emit(left--);
            if (state.suspendsAt(1)) {
                state.left = left;
                return state.suspended();
            }
            state.awaited();
        }
        state.continueWith(Asyncio.iterate(live()));
        return null;
    }

    private static final class CountdownThenLiveState extends StateMachine<Void> {
        Ticker self;
        int left;

        CountdownThenLiveState(Ticker self, int left) {
            super(FORMAT);
            this.self = self;
            this.left = left;
        }

        public Object run() throws Throwable {
            return self.countdownThenLiveStep(this, left);
        }

        protected void dropArguments() { self = null; }
        protected StackTraceElement position() { return at("countdownThenLive", "Ticker.java", 10, 12); }
    }
}
