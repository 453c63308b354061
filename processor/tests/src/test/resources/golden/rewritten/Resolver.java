// Rewritten by Fermata. This is the code that runs; edit the original instead.
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;

abstract class Resolver {
    abstract Coroutine<Boolean> exists(String host);

    @Async
    Coroutine<String> describe(Object address) {
        class DescribeState extends StateMachine<String> {
            String host;
            String save(String a) { host = a; return null; }
            protected void release() { save(null); }
            protected StackTraceElement position() { return at("describe", "Resolver.java", 10, 11); }
        }
        Step<DescribeState, String> step = machine -> {
            String host = machine.host;
            boolean allTrue = false;
            if (machine.isRunning()) { allTrue = (address instanceof String hostMatch && machine.bound(host = hostMatch)); }
            if (machine.isResuming() || allTrue) {
                if (machine.isRunning()) {
                    if (machine.suspendsOn(exists(host), 1)) return machine.save(host); // line 11
                }
                allTrue = machine.<Boolean>awaited();
            }
            if (allTrue) {
                return "host " + host;
            }
            return "unknown";
        };
        return StateMachine.of(new DescribeState(), step);
    }
}
