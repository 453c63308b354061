// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;

abstract class Resolver {
    abstract Coroutine<Boolean> exists(String host);

    @Async
    Coroutine<String> describe(Object address) {
        return new DescribeState(this, address);
    }

    private String describeStep(DescribeState state, Object address) throws Throwable {
        String host = state.host;
        boolean allTrue = state.isRunning() ? (address instanceof String hostMatch && state.bound(host = hostMatch))
                : false;
        if (state.isResuming() || allTrue) {
            // 11: await(exists(host))
            if (state.isRunning()) state.start(exists(host));
            if (state.suspendsAt(1)) {
                state.host = host;
                return state.suspended();
            }
            allTrue = state.<Boolean>awaited();
        }
        if (allTrue) {
            return "host " + host;
        }
        return "unknown";
    }

    private static final class DescribeState extends StateMachine<String> {
        Resolver self;
        Object address;
        String host;

        DescribeState(Resolver self, Object address) {
            super(FORMAT);
            this.self = self;
            this.address = address;
        }

        public Object run() throws Throwable {
            return self.describeStep(this, address);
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

        protected void dropArguments() { self = null; address = null; }
        protected void dropVariables() { host = null; }
        protected StackTraceElement position() { return at("describe", "Resolver.java", 10, 11); }
    }
}
