package dev.fermata.context;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** SLF4J's MDC. It copies the map both ways, so tasks can share a captured one. */
final class MdcCarrier implements Library {
    private static final String QUARKUS_MDC = "io.quarkus.vertx.core.runtime.VertxMDC";
    private static final String VERTX_CONTEXTS = "io.smallrye.common.vertx.VertxContext";

    /** Quarkus keeps a request's MDC in its Vert.x context, where its filters look for it. Null elsewhere. */
    private static final @Nullable MethodHandle IS_IN_REQUEST = findIsInRequest();

    private static @Nullable MethodHandle findIsInRequest() {
        try {
            return Library.isPresent(QUARKUS_MDC)
                    ? MethodHandles.publicLookup()
                            .findStatic(
                                    Class.forName(VERTX_CONTEXTS),
                                    "isOnDuplicatedContext",
                                    MethodType.methodType(boolean.class))
                    : null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Fermata doesn't know this version of Quarkus", e);
        }
    }

    private static boolean livesInRequest() {
        try {
            return IS_IN_REQUEST != null && (boolean) IS_IN_REQUEST.invokeExact();
        } catch (Throwable failure) {
            throw new IllegalStateException("Can't tell where the MDC is", failure);
        }
    }

    @Override
    public @Nullable Object capture() {
        Map<String, String> entries = livesInRequest() ? null : MDC.getCopyOfContextMap();
        return entries == null || entries.isEmpty() ? null : entries;
    }

    @Override
    @SuppressWarnings("unchecked") // It came from capture().
    public void install(@Nullable Object entries) {
        if (livesInRequest()) {
            return;
        }
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap((Map<String, String>) entries);
        }
    }
}
