/**
 * Carries SLF4J's MDC, spans, observations, gRPC's context and all that is in Micrometer's registry across awaits. It
 * has no API, and works by being on the class path or the module path.
 *
 * @provides dev.fermata.ContextCarrier
 */
@org.jspecify.annotations.NullMarked
module dev.fermata.context {
    requires dev.fermata;
    requires static arc;
    requires static brave;
    requires static context.propagation;
    requires static jakarta.cdi;
    requires static micrometer.observation;
    requires static reactor.blockhound;
    requires static spring.context;
    requires static io.grpc;
    requires static io.opentelemetry.context;
    requires static org.jspecify;
    requires static org.slf4j;

    opens dev.fermata.context.lifecycle;

    provides dev.fermata.ContextCarrier with
            dev.fermata.context.LibraryCarriers;
}
