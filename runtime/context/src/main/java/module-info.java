/**
 * Carries SLF4J's MDC, OpenTelemetry's context and all that is in Micrometer's registry across awaits. It has no API,
 * and works by being on the class path or the module path.
 *
 * @provides dev.fermata.ContextCarrier
 */
@org.jspecify.annotations.NullMarked
module dev.fermata.context {
    requires dev.fermata;
    requires static context.propagation;
    requires static io.opentelemetry.context;
    requires static org.jspecify;
    requires static org.slf4j;

    provides dev.fermata.ContextCarrier with
            dev.fermata.context.LibraryCarriers;
}
