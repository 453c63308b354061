// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;

abstract class Dispatcher {
    abstract Coroutine<String> read(String key);

    abstract Coroutine<Void> delete(String key);

    @Async
    Coroutine<String> answer(String command, String key) {
        class AnswerState extends StateMachine<String> {
            String reply;
            String save(String a) { reply = a; return null; }
            protected void release() { save(null); }
            protected StackTraceElement position() { return at("answer", "Dispatcher.java", 12, 16, 19, 20); }
        }
        @SuppressWarnings("fallthrough") Step<AnswerState, String> step = machine -> {
            String reply = machine.reply;
            if (machine.isRunning()) { reply = "OK"; }
            switch (command) {
                case "GET":
                    if (machine.isRunning()) {
                        if (machine.suspendsOn(read(key), 1)) return machine.suspended(); // line 16
                    }
                    reply = machine.<String>awaited();
                    break;
                case "TAKE":
                    switch (machine.resumePoint()) {
                        case 0:
                            if (machine.suspendsOn(read(key), 2)) return machine.suspended(); // line 19
                        case 2:
                            reply = machine.<String>awaited();
                            if (machine.suspendsOn(delete(key), 3)) return machine.save(reply); // line 20
                    }
                    machine.awaited();
                    break;
                default:
                    reply = "unknown command";
            }
            return reply;
        };
        return StateMachine.of(new AnswerState(), step);
    }
}
