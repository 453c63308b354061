package dev.fermata.internal.takeover;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method of the JDK's or a library's that asks a handler first, on a thread that is taken over.
 *
 * @param owner the internal name of its class
 * @param method how its name and descriptor start
 * @param passesFields whether the handler gets the receiver's fields after the arguments
 */
public record EntryHook(String owner, String method, boolean passesFields, Handler handler) {
    /** A handler's answer for a {@code void} method that must not run. */
    static final Object HANDLED = new Object();

    /** What runs in place of the method. */
    public interface Handler {
        /** The values are the receiver and the arguments. Returns the method's result, or null to let it run. */
        @Nullable
        Object handle(Takeover takeover, Object[] values);
    }

    EntryHook(String owner, String method, Handler handler) {
        this(owner, method, false, handler);
    }

    public static List<EntryHook> all() {
        List<EntryHook> hooks = new ArrayList<>();
        ClockHooks.addTo(hooks);
        RandomHooks.addTo(hooks);
        FutureHooks.addTo(hooks);
        ExecutorHooks.addTo(hooks);
        SwallowedHooks.addTo(hooks);
        if (EntryHook.class.getResource("/reactor/core/scheduler/Scheduler.class") != null
                || ModuleLayer.boot().findModule("reactor.core").isPresent()) {
            ReactorHooks.addTo(hooks);
        }
        return hooks;
    }

    public boolean matches(String className, String nameAndDescriptor) {
        return owner.equals(className) && nameAndDescriptor.startsWith(method);
    }

    public @Nullable Object handle(Object[] values) {
        return handler.handle(requireNonNull(Takeover.current()), values);
    }
}
