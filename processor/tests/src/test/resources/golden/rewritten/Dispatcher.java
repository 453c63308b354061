// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;

abstract class Dispatcher {
    abstract Coroutine<String> read(String key);

    abstract Coroutine<Void> delete(String key);

    @Async
    Coroutine<String> answer(String command, String key) {
        return new AnswerState(this, command, key);
    }

    private String answerStep(AnswerState state, String command, String key) throws Throwable {
        String reply = state.isRunning() ? "OK" : state.reply;
        String commandValue = state.isRunning() ? command : state.commandValue;
        switch (commandValue) {
            case "GET":
                // 16: await(read(key))
                if (state.isRunning()) state.start(read(key));
                if (state.suspendsAt(1)) {
                    state.commandValue = commandValue;
                    return state.suspended();
                }
                reply = state.<String>awaited();
                break;
            case "TAKE":
                if (state.reaches(2)) {
                    // 19: await(read(key))
                    if (state.isRunning()) state.start(read(key));
                    if (state.suspendsAt(2)) {
                        state.commandValue = commandValue;
                        return state.suspended();
                    }
                    reply = state.<String>awaited();
                }
                // 20: await(delete(key))
                if (state.isRunning()) state.start(delete(key));
                if (state.suspendsAt(3)) {
                    state.reply = reply;
                    state.commandValue = commandValue;
                    return state.suspended();
                }
                state.awaited();
                break;
            default:
                reply = "unknown command";
        }
        return reply;
    }

    private static final class AnswerState extends StateMachine<String> {
        Dispatcher self;
        String command;
        String key;
        String reply;
        String commandValue;

        AnswerState(Dispatcher self, String command, String key) {
            super(FORMAT);
            this.self = self;
            this.command = command;
            this.key = key;
        }

        public Object run() throws Throwable {
            return self.answerStep(this, command, key);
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

        protected void dropArguments() { self = null; command = null; key = null; }
        protected void dropVariables() { reply = null; commandValue = null; }
        protected StackTraceElement position() { return at("answer", "Dispatcher.java", 12, 16, 19, 20); }
    }
}
