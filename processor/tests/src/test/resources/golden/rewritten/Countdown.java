// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.Awaitable;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;

class Countdown {
    @Async
    AsyncIterator<Integer> from(int start) {
        return StateMachine.generator(new FromState(this, start));
    }

    private Void fromStep(FromState state, int start) throws Throwable {
        int left = state.isRunning() ? start : state.left;
        for (; state.isResuming() || left > 0; left--) {
            if (state.reaches(1)) {
                // 13: emit(left)
                if (state.isRunning()) state.emit(left);
                if (state.suspendsAt(1)) {
                    state.left = left;
                    return state.suspended();
                }
                state.awaited();
            }
            // 14: await(sleep(1))
            if (state.isRunning()) state.start(sleep(1));
            if (state.suspendsAt(2)) {
                state.left = left;
                return state.suspended();
            }
            state.awaited();
        }
        return null;
    }

    private static final class FromState extends StateMachine<Void> {
        Countdown self;
        int start;
        int left;

        FromState(Countdown self, int start) {
            super(FORMAT);
            this.self = self;
            this.start = start;
        }

        public Object run() throws Throwable {
            return self.fromStep(this, start);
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

        protected void dropArguments() { self = null; }
        protected StackTraceElement position() { return at("from", "Countdown.java", 11, 13, 14); }
    }
}
