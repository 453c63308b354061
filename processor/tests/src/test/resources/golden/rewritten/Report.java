// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import java.io.IOException;
import java.io.Writer;

abstract class Report {
    abstract Writer open();

    abstract Coroutine<String> summary();

    @Async
    Coroutine<Void> save() throws IOException {
        return new SaveState(this);
    }

    private Void saveStep(SaveState state) throws Throwable {
        Writer out = state.isRunning() ? open() : state.out;
        Throwable outFailure = null;
        try { // uses out
            // 16: await(summary())
            if (state.isRunning()) state.start(summary());
            if (state.suspendsAt(1)) {
                state.out = out;
                return state.suspended();
            }
            out.write(state.<String>awaited());
        } catch (Throwable thrown) {
            throw outFailure = thrown;
        } finally {
            state.close(out, outFailure);
        }
        return null;
    }

    private static final class SaveState extends StateMachine<Void> {
        Report self;
        Writer out;

        SaveState(Report self) {
            super(FORMAT);
            this.self = self;
        }

        public Object run() throws Throwable {
            return self.saveStep(this);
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
        protected void dropVariables() { out = null; }
        protected StackTraceElement position() { return at("save", "Report.java", 14, 16); }
    }
}
