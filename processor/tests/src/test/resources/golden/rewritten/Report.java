// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
import java.io.IOException;
import java.io.Writer;

abstract class Report {
    abstract Writer open();

    abstract Coroutine<String> summary();

    @Async
    Coroutine<Void> save() throws IOException {
        class SaveState extends StateMachine<Void> {
            Writer out;
            Void save(Writer a) { out = a; return null; }
            protected void release() { save(null); }
            protected StackTraceElement position() { return at("save", "Report.java", 14, 16); }
        }
        Step<SaveState, Void> step = machine -> {
            Writer out = machine.out;
            Throwable outFailure = null;
            if (machine.isRunning()) { out = open(); }
            try { // uses out
                if (machine.isRunning()) {
                    if (machine.suspendsOn(summary(), 1)) return machine.save(out); // line 16
                }
                out.write(machine.<String>awaited());
            } catch (Throwable thrown) { throw outFailure = thrown; }
            finally { if (machine.isRunning()) { machine.close(out, outFailure); } }
            return null;
        };
        return StateMachine.of(new SaveState(), step);
    }
}
