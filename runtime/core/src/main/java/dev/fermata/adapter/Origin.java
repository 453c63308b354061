package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.loop.BodyFamily;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.loop.LoopPicker;
import dev.fermata.internal.loop.Placement;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whom a body is started for. That decides its loop, its context, and who waits for its cleanup. */
public final class Origin {
    private static final Origin CALLER = new Origin(null, false);

    private final @Nullable BodyFamily parent;
    private final boolean bringsContext;

    // These are set only on a new copy.
    private Supplier<LoopCore> lastResort = LoopPicker::shared;
    private @Nullable TaskLocal<?> local;
    private @Nullable Object value;
    private @Nullable Executor wrapper;

    @Nullable
    Supplier<Runnable> cleanupWatcher;

    private Origin(@Nullable BodyFamily parent, boolean bringsContext) {
        this.parent = parent;
        this.bringsContext = bringsContext;
    }

    private Origin copy() {
        Origin copy = new Origin(parent, bringsContext);
        copy.lastResort = lastResort;
        copy.local = local;
        copy.value = value;
        copy.wrapper = wrapper;
        copy.cleanupWatcher = cleanupWatcher;
        return copy;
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
        return new Origin(parent == null ? null : ((FamilyParent) parent).family(), bringsContext);
    }

    /** As this, but uses the supplier's loop in place of a shared one, unless the supplier returns null. */
    public Origin orOn(Supplier<@Nullable Loop> lastResort) {
        requireNonNull(lastResort, "lastResort");
        Origin copy = copy();
        copy.lastResort = () -> {
            Loop supplied = lastResort.get();
            return supplied != null ? LoopCore.of(supplied) : LoopPicker.shared();
        };
        return copy;
    }

    /** The same, but the body starts with this value. It is for the framework's own context, so only the last call counts. */
    public <T> Origin with(TaskLocal<T> local, @Nullable T value) {
        Origin copy = copy();
        copy.local = requireNonNull(local, "local");
        copy.value = value;
        return copy;
    }

    /**
     * The same, but each step of the body and of its child tasks runs inside the wrapper, as a framework's own callbacks do.
     * That must run the step on the spot. A body that has a parent keeps that one's.
     */
    public Origin wrappedBy(Executor wrapper) {
        Origin copy = copy();
        copy.wrapper = requireNonNull(wrapper, "wrapper");
        return copy;
    }

    /**
     * The same, but if the body is cancelled after its start, the watcher is called inside that cancel. What it returns is run
     * once the body has cleaned up. The watcher must be quick, and must not throw.
     */
    public Origin whenCancelled(Supplier<Runnable> watcher) {
        Origin copy = copy();
        copy.cleanupWatcher = requireNonNull(watcher, "watcher");
        return copy;
    }

    Placement place() {
        Placement placement = Placement.of(parent, bringsContext, lastResort);
        Locals locals = local == null ? placement.locals() : Locals.with(placement.locals(), local, value);
        // A child's own wrapper may have been made in a stranger's callback.
        boolean wraps = wrapper != null && !(parent != null && Locals.isWrapped(locals));
        return placement.with(wraps ? Locals.wrapped(locals, requireNonNull(wrapper)) : locals);
    }
}
