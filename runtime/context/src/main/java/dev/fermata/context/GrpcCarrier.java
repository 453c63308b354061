package dev.fermata.context;

import io.grpc.Context;
import org.jspecify.annotations.Nullable;

/**
 * gRPC's current context, which holds a call's deadline, its cancellation and what its interceptors have added.
 *
 * @param hasDefaultStorage false if a tracer has replaced gRPC's thread-local, and so may check that each detach has
 *     its attach
 */
record GrpcCarrier(boolean hasDefaultStorage) implements Library {
    @Override
    public Object capture() {
        return Context.current();
    }

    @Override
    public void install(@Nullable Object captured) {
        Context wanted = captured == null ? Context.ROOT : (Context) captured;
        Context current = Context.current();
        if (wanted == current) {
            return;
        }
        if (hasDefaultStorage) {
            // Unlike an attach, this empties the thread-local for the root, so a host's thread keeps no class loader.
            current.detach(wanted);
        } else {
            var unused = wanted.attach();
        }
    }
}
