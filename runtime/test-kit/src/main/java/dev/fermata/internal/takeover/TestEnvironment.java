package dev.fermata.internal.takeover;

import dev.fermata.internal.engine.Environment;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The real world, but for the takeover, which follows a blocking call to its thread. */
public class TestEnvironment extends Environment {
    private final Takeover takeover;

    protected TestEnvironment(Takeover takeover) {
        this.takeover = takeover;
    }

    @Override
    public final <T extends @Nullable Object> Callable<T> blockingCall(Callable<T> call) {
        return () -> {
            Takeover outer = Takeover.swap(takeover);
            try {
                return call.call();
            } finally {
                Takeover.swap(outer);
            }
        };
    }
}
