// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;

abstract class Session {
    abstract Coroutine<String> query(String sql);

    abstract Coroutine<Void> disconnect();

    @Async
    Coroutine<String> queryOnce(String sql) {
        final class QueryOnceState extends StateMachine<String> {
            Throwable failure;
            String returned;
            @Override protected void release() { failure = null; returned = null; }
            @Override protected StackTraceElement position() { return at("queryOnce", "Session.java", 12, 14, 16); }
        }
        Step<QueryOnceState, String> step = machine -> {
            Throwable failure = machine.failure;
            String returned = machine.returned;
            if (machine.isRunning()) {
                failure = null;
                returned = null;
            }
            if (machine.reaches(1)) {
                try {
                    if (machine.isRunning()) {
                        // Session.java:14  query(sql)
                        if (machine.suspendsOn(query(sql), 1)) return machine.suspended();
                    }
                    returned = machine.awaited();
                } catch (Throwable thrown) { failure = thrown; }
            }
            try {
                if (machine.isRunning()) {
                    // Session.java:16  await(disconnect())
                    if (machine.suspendsOn(disconnect(), 2)) {
                        machine.failure = failure;
                        machine.returned = returned;
                        return machine.suspended();
                    }
                }
                machine.awaited();
            } catch (Throwable thrown2) { throw machine.finallyFailed(thrown2, failure); }
            if (failure != null) throw failure;
            return returned;
        };
        return StateMachine.of(new QueryOnceState(), step);
    }
}
