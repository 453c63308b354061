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
        final class SaveState extends StateMachine<Void> {
            Writer out;
            @Override protected void release() { out = null; }
            @Override protected StackTraceElement position() { return at("save", "Report.java", 14, 16); }
        }
        Step<SaveState, Void> step = machine -> {
            Writer out = machine.out;
            Throwable failure = null;
            if (machine.isRunning()) {
                out = open();
            }
            try {
                if (machine.isRunning()) {
                    // Report.java:16  await(summary())
                    if (machine.suspendsOn(summary(), 1)) {
                        machine.out = out;
                        return machine.suspended();
                    }
                }
                out.write(machine.<String>awaited());
            } catch (Throwable thrown) {
                failure = thrown;
                throw thrown;
            } finally {
                if (machine.isRunning()) {
                    machine.close(out, failure);
                }
            }
            return null;
        };
        return StateMachine.of(new SaveState(), step);
    }
}
