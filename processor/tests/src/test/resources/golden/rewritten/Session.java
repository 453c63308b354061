// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.GuardedMachine;
import dev.fermata.internal.machine.StateMachine;

abstract class Session {
    abstract Coroutine<String> query(String sql);

    abstract Coroutine<Void> disconnect();

    @Async
    Coroutine<String> queryOnce(String sql) {
        return new QueryOnceState(this, sql);
    }

    private String queryOnceStep(QueryOnceState state, String sql) throws Throwable {
        Throwable failure = state.failure;
        String returned = state.returned;
        if (state.reaches(1)) {
            try {
                // 14: return query(sql)
                if (state.isRunning()) state.start(state.passOn(query(sql)));
                if (state.suspendsAt(1)) return state.suspended();
                returned = state.awaited();
            } catch (Throwable thrown) {
                failure = thrown;
            }
            state.beginCleanup(failure);
        }
        // finally
        try {
            // 16: await(disconnect())
            if (state.isRunning()) state.start(disconnect());
            if (state.suspendsAt(2)) {
                state.failure = failure;
                state.returned = returned;
                return state.suspended();
            }
            state.awaited();
        } catch (Throwable thrown) {
            throw state.finallyFailed(thrown, failure);
        } finally {
            state.endCleanup(failure);
        }
        state.rethrow(failure);
        return returned;
    }

    private static final class QueryOnceState extends GuardedMachine<String> {
        Session self;
        String sql;
        Throwable failure;
        String returned;

        QueryOnceState(Session self, String sql) {
            super(FORMAT);
            this.self = self;
            this.sql = sql;
        }

        public Object run() throws Throwable {
            return self.queryOnceStep(this, sql);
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

        protected void dropArguments() { self = null; sql = null; }
        protected void dropVariables() { failure = null; returned = null; }
        protected StackTraceElement position() { return at("queryOnce", "Session.java", 12, 14, 16); }
    }
}
