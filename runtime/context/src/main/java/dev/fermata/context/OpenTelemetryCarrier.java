package dev.fermata.context;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import org.jspecify.annotations.Nullable;

/**
 * OpenTelemetry's current context. It has scopes but no setter. A task gets back the very object that it had,
 * because a scope closes only while its own context is current.
 */
final class OpenTelemetryCarrier implements Library {
    private static final ContextKey<Object> DETOUR = ContextKey.named("fermata-detour");

    @Override
    public Object capture() {
        return Context.current();
    }

    @SuppressWarnings("MustBeClosedChecker")
    @Override
    public void install(@Nullable Object captured) {
        Context wanted = captured == null ? Context.root() : (Context) captured;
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
