// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.AsyncIterator;
import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import java.util.Optional;

abstract class Printer {
    abstract Coroutine<Void> print(String line);

    @Async
    Coroutine<Void> printHeader(AsyncIterator<String> lines) {
        return new PrintHeaderState(this, lines);
    }

    private Void printHeaderStep(PrintHeaderState state, AsyncIterator<String> lines) throws Throwable {
        AsyncIterator<String> linesItems = state.isRunning() ? lines : state.linesItems;
        Throwable linesItemsFailure = state.linesItemsFailure;
        if (state.reaches(2)) {
            try {
                while (true) {
                    String line = null;
                    if (state.reaches(1)) {
                        // 14: awaitEach(lines)
                        if (state.isRunning()) state.start(state.next(linesItems));
                        if (state.suspendsAt(1)) {
                            state.linesItems = linesItems;
                            return state.suspended();
                        }
                        Optional<String> item = state.awaited();
                        if (item.isEmpty()) {
                            linesItems = null;
                            break;
                        }
                        line = item.get();
                        if (line.isEmpty()) {
                            break;
                        }
                    }
                    // 18: await(print(line))
                    if (state.isRunning()) state.start(print(line));
                    if (state.suspendsAt(2)) {
                        state.linesItems = linesItems;
                        return state.suspended();
                    }
                    state.awaited();
                }
            } catch (Throwable thrown) {
                linesItemsFailure = thrown;
            }
        }
        // 14: stop the iterator, if the loop was left early
        if (state.isRunning()) state.start(state.stop(linesItems, linesItemsFailure));
        if (state.suspendsAt(3)) {
            state.linesItemsFailure = linesItemsFailure;
            return state.suspended();
        }
        state.awaited();
        state.rethrow(linesItemsFailure);
        return null;
    }

    private static final class PrintHeaderState extends StateMachine<Void> {
        Printer self;
        AsyncIterator<String> lines;
        AsyncIterator<String> linesItems;
        Throwable linesItemsFailure;

        PrintHeaderState(Printer self, AsyncIterator<String> lines) {
            super(FORMAT);
            this.self = self;
            this.lines = lines;
        }

        public Object run() throws Throwable {
            return self.printHeaderStep(this, lines);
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

        protected void dropArguments() { self = null; lines = null; }
        protected void dropVariables() { linesItems = null; linesItemsFailure = null; }
        protected StackTraceElement position() { return at("printHeader", "Printer.java", 13, 14, 18, 14); }
    }
}
