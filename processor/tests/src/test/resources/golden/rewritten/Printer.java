// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
import java.util.Optional;

abstract class Printer {
    abstract Coroutine<Void> print(String line);

    @Async
    Coroutine<Void> printHeader(AsyncIterator<String> lines) {
        class PrintHeaderState extends StateMachine<Void> {
            AsyncIterator<String> linesItems;
            Throwable linesItemsFailure;
            Void save(AsyncIterator<String> a, Throwable b) { linesItems = a; linesItemsFailure = b; return null; }
            protected void release() { save(null, null); }
            protected StackTraceElement position() { return at("printHeader", "Printer.java", 13, 14, 18, 14); }
        }
        @SuppressWarnings("fallthrough") Step<PrintHeaderState, Void> step = machine -> {
            AsyncIterator<String> linesItems = machine.linesItems;
            Throwable linesItemsFailure = machine.linesItemsFailure;
            switch (machine.resumePoint()) {
                case 0:
                    linesItems = lines;
                case 1, 2:
                    try {
                        while (true) {
                            if (machine.isRunning()) {
                                if (machine.suspendsOn(machine.next(linesItems), 1)) return machine.save(linesItems, null); // line 14
                            }
                            if (machine.reaches(1)) {
                                Optional<String> item = machine.awaited();
                                if (item.isEmpty()) {
                                    linesItems = null;
                                    break;
                                }
                                String line = item.get();
                                if (line.isEmpty()) {
                                    break;
                                }
                                if (machine.suspendsOn(print(line), 2)) return machine.save(linesItems, null); // line 18
                            }
                            machine.awaited();
                        }
                    } catch (Throwable thrown) { linesItemsFailure = thrown; }
                    if (machine.suspendsOn(machine.stop(linesItems, linesItemsFailure), 3)) return machine.save(null, linesItemsFailure); // line 14
                case 3: default:
                    machine.awaited();
                    if (linesItemsFailure != null) throw linesItemsFailure;
                    return null;
            }
        };
        return StateMachine.of(new PrintHeaderState(), step);
    }
}
