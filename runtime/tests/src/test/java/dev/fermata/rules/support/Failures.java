package dev.fermata.rules.support;

import dev.fermata.ExceptionContext;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Walks causes and suppressed exceptions. */
public final class Failures {
    private Failures() {}

    /** All that can be reached from what was thrown or reported. */
    public static Set<Throwable> reachable(Throwable thrown, List<ExceptionContext> reports) {
        Deque<Throwable> pending = new ArrayDeque<>(List.of(thrown));
        reports.forEach(report -> report.exception().ifPresent(pending::add));
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!pending.isEmpty()) {
            Throwable next = pending.remove();
            if (seen.add(next)) {
                Optional.ofNullable(next.getCause()).ifPresent(pending::add);
                Collections.addAll(pending, next.getSuppressed());
            }
        }
        return seen;
    }
}
