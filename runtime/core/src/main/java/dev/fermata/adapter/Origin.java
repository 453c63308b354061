package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.internal.library.Family;
import dev.fermata.internal.library.Placement;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whom a body is started for. That decides its loop, its context, and who waits for its cleanup. */
public final class Origin {
    private static final Origin CALLER = new Origin(null, false, null, null, null, null);

    private final @Nullable Family parent;
    private final boolean bringsContext;
    private final @Nullable Supplier<@Nullable Loop> lastResort;
    private final @Nullable TaskLocal<?> local;
    private final @Nullable Object value;
    private final @Nullable Executor wrapper;

    private Origin(
            @Nullable Family parent,
            boolean bringsContext,
            @Nullable Supplier<@Nullable Loop> lastResort,
            @Nullable TaskLocal<?> local,
            @Nullable Object value,
            @Nullable Executor wrapper) {
        this.wrapper = wrapper;
        this.local = local;
        this.value = value;
        this.parent = parent;
        this.bringsContext = bringsContext;
        this.lastResort = lastResort;
    }

    /**
     * The task or thread that starts it. The body gets that one's {@link dev.fermata.TaskLocal}s and carried values. It runs
     * on the task's loop, or else on the calling thread if a {@link HostFinder} knows that as an event loop, or else on one of
     * the shared loops, of which there is one for each core.
     */
    public static Origin caller() {
        return CALLER;
    }

    /**
     * A subscriber of a framework whose subscriptions have a context.
     *
     * @param parent the one in that context. The body is then its child: it runs on the parent's loop, with the parent's
     *     values, whoever makes the call and whenever. Null for none, which is as {@link #caller}.
     * @param bringsContext whether the subscriber has a context of its own. The body then takes nothing from a task that
     *     happens to make the call.
     */
    public static Origin of(@Nullable Parent parent, boolean bringsContext) {
        return new Origin((Family) parent, bringsContext, null, null, null, null);
    }

    /** The same, but where that would use a shared loop, this uses the one that is supplied then, unless that is null. */
    public Origin orOn(Supplier<@Nullable Loop> lastResort) {
        return new Origin(parent, bringsContext, requireNonNull(lastResort, "lastResort"), local, value, wrapper);
    }

    /** The same, but the body starts with this value. It is for the framework's own context, so only the last call counts. */
    public <T> Origin with(TaskLocal<T> local, @Nullable T value) {
        return new Origin(parent, bringsContext, lastResort, requireNonNull(local, "local"), value, wrapper);
    }

    /**
     * The same, but each step of the body and of its child tasks runs inside the wrapper, as a framework's own callbacks do.
     * That must run the step on the spot. A body that has a parent keeps that one's.
     */
    public Origin wrappedBy(Executor wrapper) {
        return new Origin(parent, bringsContext, lastResort, local, value, requireNonNull(wrapper, "wrapper"));
    }

    Placement place() {
        Placement placement = Placement.of(parent, bringsContext, lastResort, local, value);
        return wrapper == null ? placement : placement.wrappedBy(wrapper);
    }
}
