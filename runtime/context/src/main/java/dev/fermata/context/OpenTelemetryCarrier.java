package dev.fermata.context;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;

/**
 * OpenTelemetry's current context. It has scopes but no setter, and a scope around each step won't do: a task's own
 * scopes open in one step and close in another, so the two wouldn't nest. A task gets back the very object that it had,
 * because a scope closes only while its own context is current.
 */
final class OpenTelemetryCarrier {
    private static final ContextKey<Object> DETOUR = ContextKey.named("fermata-detour");

    private OpenTelemetryCarrier() {}

    static Object empty() {
        return Context.root();
    }

    static Object capture() {
        return Context.current();
    }

    @SuppressWarnings("MustBeClosedChecker")
    static void install(Object captured) {
        Context wanted = (Context) captured;
        if (wanted.equals(Context.current())) {
            return;
        }
        Scope scope = wanted.makeCurrent();
        // The default storage keeps no record of a scope, so there it can be dropped.
        if (!ContextStorage.get().equals(ContextStorage.defaultStorage())) {
            closeAndStay(scope, wanted);
        }
    }

    /**
     * Strict mode, wrappers and other storages expect each scope to be closed. Whether a storage ignores a close that is
     * out of order or obeys it, the end of the detour makes {@code current} current again.
     */
    @SuppressWarnings("MustBeClosedChecker")
    private static void closeAndStay(Scope scope, Context current) {
        Scope detour = current.with(DETOUR, scope).makeCurrent();
        try (detour) {
            scope.close();
        }
    }
}
