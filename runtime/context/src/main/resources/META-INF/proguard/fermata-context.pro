# Frameworks find these by name.
-keep class dev.fermata.context.lifecycle.* { *; }

# Each library is optional, and is detected by the name of one class.
-dontwarn dev.fermata.context.**
-keepnames class brave.propagation.ThreadLocalCurrentTraceContext,io.opentelemetry.context.Context,org.slf4j.MDC
-keepnames class io.micrometer.context.ContextRegistry,io.micrometer.observation.ObservationRegistry
-keepnames class io.grpc.Context
-keepnames class io.quarkus.arc.Arc,io.quarkus.vertx.core.runtime.VertxMDC
-keep class io.smallrye.common.vertx.VertxContext { boolean isOnDuplicatedContext(); }
