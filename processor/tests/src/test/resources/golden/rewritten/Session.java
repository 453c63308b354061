// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.GuardedMachine;
import dev.fermata.internal.Step;

abstract class Session {
    abstract Coroutine<String> query(String sql);

    abstract Coroutine<Void> disconnect();

    @Async
    Coroutine<String> queryOnce(String sql) {
        class QueryOnceState extends GuardedMachine<String> {
            Throwable failure;
            String returned;
            String save(Throwable a, String b) { failure = a; returned = b; return null; }
            protected void release() { save(null, null); }
            protected StackTraceElement position() { return at("queryOnce", "Session.java", 12, 14, 16); }
        }
        Step<QueryOnceState, String> step = machine -> {
            Throwable failure = machine.failure;
            String returned = machine.returned;
            if (machine.reaches(1)) {
                try {
                    if (machine.isRunning()) {
                        if (machine.suspendsOn(machine.passOn(query(sql)), 1)) return machine.suspended(); // line 14
                    }
                    returned = machine.awaited();
                } catch (Throwable thrown) { failure = thrown; }
                machine.beginCleanup(failure);
            }
            try {
                if (machine.isRunning()) {
                    if (machine.suspendsOn(disconnect(), 2)) return machine.save(failure, returned); // line 16
                }
                machine.awaited();
            } catch (Throwable thrown) {
                throw machine.finallyFailed(thrown, failure);
            } finally {
                machine.endCleanup(failure);
            }
            if (failure != null) throw failure;
            return returned;
        };
        return GuardedMachine.of(new QueryOnceState(), step);
    }
}
