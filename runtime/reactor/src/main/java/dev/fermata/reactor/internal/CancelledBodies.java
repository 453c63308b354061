package dev.fermata.reactor.internal;

import dev.fermata.adapter.Parent;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.ContextView;

/**
 * The bodies that are cleaning up in nested transactions, which share one {@link TransactionContext}. Each transaction waits
 * for those under the same await as itself. Those that are further in are waited for by their parents, and those further out
 * are waiting for it.
 */
final class CancelledBodies {
    private record Body(@Nullable Parent await, Sinks.Empty<Void> cleanedUp) {}

    private final Set<Body> bodies = ConcurrentHashMap.newKeySet();

    private CancelledBodies() {}

    static CancelledBodies of(TransactionContext spring) {
        synchronized (spring) {
            return (CancelledBodies)
                    spring.getResources().computeIfAbsent(CancelledBodies.class, key -> new CancelledBodies());
        }
    }

    /** Returns what to run after the body's cleanup. */
    Runnable add(ContextView subscribers) {
        Body body = new Body(awaitIn(subscribers), Sinks.empty());
        bodies.add(body);
        return () -> {
            bodies.remove(body);
            body.cleanedUp.tryEmitEmpty();
        };
    }

    Mono<Void> untilCleanedUp(ContextView transactions) {
        Parent await = awaitIn(transactions);
        return bodies.isEmpty()
                ? Mono.empty()
                : Mono.when(bodies.stream()
                        .filter(body -> Objects.equals(body.await, await))
                        .map(body -> body.cleanedUp.asMono())
                        .toList());
    }

    static @Nullable Parent awaitIn(ContextView context) {
        return context.getOrDefault(Parent.class, null);
    }
}
