package dev.fermata.internal.loop;

import dev.fermata.internal.driver.SignalHandlers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The signals that one loop handles. Its host's lock guards it. */
final class LoopSignals {
    private final Scheduler scheduler;
    private final Map<String, Runnable> forwarders = new HashMap<>();

    LoopSignals(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The new handler is in place before the old one goes, so no signal falls between them. */
    void set(String name, @Nullable Runnable handler) {
        Runnable old = forwarders.remove(name);
        if (handler != null) {
            Runnable forwarder = () -> scheduler.inbox().post(Inbox.CALLBACK, () -> scheduler.callSoon(handler, null));
            SignalHandlers.add(name, forwarder, true);
            forwarders.put(name, forwarder);
        }
        if (old != null) {
            SignalHandlers.remove(name, old);
        }
    }

    void removeAll() {
        List.copyOf(forwarders.keySet()).forEach(name -> set(name, null));
    }
}
