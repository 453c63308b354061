package dev.fermata.internal.takeover;

import java.util.List;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;

/** Takes over Reactor's schedulers. It is loaded only if Reactor is there. */
final class ReactorHooks {
    private ReactorHooks() {}

    static void addTo(List<EntryHook> hooks) {
        addTo(hooks, "ParallelScheduler", "parallel", false);
        addTo(hooks, "SingleScheduler", "single", true);
        addTo(hooks, "BoundedElasticScheduler", "boundedElastic", false);
        addTo(hooks, "BoundedElasticThreadPerTaskScheduler", "boundedElastic", false);
    }

    private static void addTo(List<EntryHook> hooks, String className, String name, boolean isSerial) {
        String owner = "reactor/core/scheduler/" + className;
        EntryHook.Handler schedule = (takeover, values) -> {
            if (!takes(takeover, values[0])) {
                return null;
            }
            ReactorWorker direct = new ReactorWorker(takeover, name, values[0], true, isSerial);
            Runnable job = (Runnable) values[1];
            return switch (values.length) {
                case 2 -> direct.schedule(job);
                case 4 -> direct.schedule(job, (Long) values[2], (TimeUnit) values[3]);
                default -> direct.schedulePeriodically(job, (Long) values[2], (Long) values[3], (TimeUnit) values[4]);
            };
        };
        hooks.add(new EntryHook(owner, "schedule(", schedule));
        hooks.add(new EntryHook(owner, "schedulePeriodically(", schedule));
        hooks.add(new EntryHook(
                owner,
                "createWorker(",
                (takeover, values) -> takes(takeover, values[0])
                        ? new ReactorWorker(takeover, name, values[0], false, isSerial)
                        : null));
        hooks.add(new EntryHook(owner, "dispose(", (takeover, values) -> {
            takeover.work.cancelAllOf(values[0]);
            return null;
        }));
    }

    private static boolean takes(Takeover takeover, Object scheduler) {
        return takeover.takesWork() && scheduler instanceof Disposable known && !known.isDisposed();
    }
}
