package dev.fermata.context;

import brave.propagation.CurrentTraceContext;
import brave.propagation.ThreadLocalCurrentTraceContext;
import brave.propagation.TraceContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of Brave's thread-locals for the current span, through an instance with no decorators, whose scopes need no close. */
record BraveCarrier(CurrentTraceContext local) implements Library {
    /** A tracer keeps its span in one of these two, which all instances share. */
    static List<Library> all() {
        return List.of(
                new BraveCarrier(ThreadLocalCurrentTraceContext.create()),
                new BraveCarrier(CurrentTraceContext.Default.inheritable()));
    }

    @Override
    public @Nullable Object capture() {
        return local.get();
    }

    @Override
    public void install(@Nullable Object context) {
        if (local.get() != context) {
            var unused = local.newScope((TraceContext) context);
        }
    }
}
