package dev.fermata.processor.check;

import java.util.HashMap;
import java.util.Map;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * The annotations that make a framework call or wrap a method. Those composed of one, such as {@code @GetMapping} and
 * {@code @GET}, need no entry, and nor do the containers of repeated ones.
 */
final class FrameworkAnnotations {
    static final String SPRING_ASYNC = "org.springframework.scheduling.annotation.Async";

    /** Where a framework looks for its annotation. */
    enum Reach {
        /** On the method that it calls, or on one that this overrides. */
        HANDLER,
        /** Only on the method that it calls. */
        CALLBACK,
        /** On a parameter of the method that it calls. */
        OBSERVER,
        /** Spring's proxies: on the method, its class, or anywhere above either. */
        PROXY,
        /** On the method or its class. */
        ASPECT,
        /** CDI: on the method or the bean's class, which also covers the methods that the class inherits. */
        INTERCEPTOR,
        /** A {@link #PROXY} on Spring, and otherwise an {@link #INTERCEPTOR}. */
        STANDARD;

        boolean wraps() {
            return this != HANDLER && this != CALLBACK && this != OBSERVER;
        }
    }

    record Rule(Reach reach, Remedy remedy) {}

    private static final Map<String, Rule> RULES = new HashMap<>();

    static {
        springCalls();
        springWraps();
        jakarta();
        microProfile();
        quarkus();
        telemetry();
    }

    private FrameworkAnnotations() {}

    static @Nullable Rule ruleOf(TypeElement annotation) {
        String name = annotation.getQualifiedName().toString();
        return RULES.get(name.startsWith("javax.") ? "jakarta" + name.substring("javax".length()) : name);
    }

    private static void springCalls() {
        add(Reach.HANDLER, Remedy.REACTOR, "org.springframework.", """
                web.bind.annotation: RequestMapping ExceptionHandler ModelAttribute
                web.service.annotation: HttpExchange
                messaging.handler.annotation: MessageMapping MessageExceptionHandler
                messaging.simp.annotation: SubscribeMapping
                messaging.rsocket.annotation: ConnectMapping
                messaging.rsocket.service: RSocketExchange
                graphql.data.method.annotation: SchemaMapping BatchMapping GraphQlExceptionHandler
                graphql.data.federation: EntityMapping
                boot.actuate.endpoint.annotation: ReadOperation WriteOperation DeleteOperation
                scheduling.annotation: Scheduled
                context.event: EventListener
                kafka.annotation: KafkaListener KafkaHandler DltHandler
                amqp.rabbit.annotation: RabbitListener RabbitHandler
                pulsar.reactive.config.annotation: ReactivePulsarListener
                integration.annotation: ServiceActivator Gateway
                """);
        add(Reach.HANDLER, Remedy.VOID, "org.springframework.", """
                web.bind.annotation: InitBinder
                jms.annotation: JmsListener
                pulsar.annotation: PulsarListener PulsarReader
                """);
        add(Reach.HANDLER, Remedy.PLAIN, "org.springframework.", """
                jmx.export.annotation: ManagedOperation ManagedAttribute
                ws.server.endpoint.annotation: PayloadRoot
                """);
        add(Reach.HANDLER, Remedy.FUTURE, "io.awspring.cloud.", "sqs.annotation: SqsListener SqsHandler");
    }

    private static void springWraps() {
        add(Reach.PROXY, Remedy.REACTOR, "org.springframework.", """
                transaction.annotation: Transactional
                cache.annotation: Cacheable CachePut CacheEvict Caching
                resilience.annotation: Retryable
                security.access.prepost: PreAuthorize PostAuthorize PreFilter PostFilter
                security.access.annotation: Secured
                security.authorization.method: AuthorizeReturnObject
                """);
        add(Reach.PROXY, Remedy.PLAIN, "org.springframework.", """
                resilience.annotation: ConcurrencyLimit
                retry.annotation: Retryable Recover
                """);
        add(Reach.PROXY, Remedy.FUTURE, "org.springframework.", "scheduling.annotation: Async");
        add(Reach.ASPECT, Remedy.REACTOR, "io.github.resilience4j.", """
                retry.annotation: Retry
                circuitbreaker.annotation: CircuitBreaker
                ratelimiter.annotation: RateLimiter
                bulkhead.annotation: Bulkhead
                timelimiter.annotation: TimeLimiter
                """);
    }

    private static void jakarta() {
        add(Reach.HANDLER, Remedy.MUTINY, "jakarta.", "ws.rs: HttpMethod Path");
        add(Reach.OBSERVER, Remedy.VOID, "jakarta.", """
                enterprise.event: Observes ObservesAsync
                enterprise.inject: Disposes
                """);
        add(Reach.CALLBACK, Remedy.VOID, "jakarta.", """
                annotation: PostConstruct PreDestroy
                ejb: Schedule Timeout PostActivate PrePassivate
                websocket: OnOpen OnMessage OnClose OnError
                persistence: PrePersist PostPersist PreUpdate PostUpdate PreRemove PostRemove PostLoad
                """);
        add(Reach.STANDARD, Remedy.EITHER, "jakarta.", """
                transaction: Transactional
                annotation.security: RolesAllowed DenyAll
                """);
        add(Reach.STANDARD, Remedy.PLAIN, "jakarta.", """
                ejb: TransactionAttribute
                cache.annotation: CacheResult CachePut CacheRemove CacheRemoveAll
                """);
        add(Reach.ASPECT, Remedy.FUTURE, "jakarta.", """
                ejb: Asynchronous
                enterprise.concurrent: Asynchronous
                """);
        add(Reach.INTERCEPTOR, Remedy.MUTINY, "jakarta.", "enterprise.context.control: ActivateRequestContext");
    }

    private static void microProfile() {
        add(Reach.CALLBACK, Remedy.MUTINY, "org.eclipse.microprofile.", """
                reactive.messaging: Incoming Outgoing
                graphql: Query Mutation
                """);
        add(Reach.INTERCEPTOR, Remedy.MUTINY, "org.eclipse.microprofile.", """
                faulttolerance: Retry Timeout CircuitBreaker Bulkhead Fallback Asynchronous
                metrics.annotation: Timed SimplyTimed Counted Metered ConcurrentGauge
                """);
        add(Reach.CALLBACK, Remedy.MUTINY, "io.smallrye.", "graphql.api: Subscription");
        add(Reach.INTERCEPTOR, Remedy.MUTINY, "io.smallrye.", """
                faulttolerance.api: ApplyGuard ApplyFaultTolerance RateLimit AsynchronousNonBlocking
                """);
    }

    private static void quarkus() {
        add(Reach.CALLBACK, Remedy.MUTINY, "io.quarkus.", """
                scheduler: Scheduled
                vertx: ConsumeEvent
                vertx.web: Route
                """);
        add(Reach.CALLBACK, Remedy.UNI, "io.quarkus.", "funqy: Funq");
        add(Reach.CALLBACK, Remedy.MUTINY_ONLY, "io.quarkus.", """
                websockets.next: OnOpen OnTextMessage OnBinaryMessage OnPingMessage OnPongMessage OnClose OnError
                """);
        add(Reach.CALLBACK, Remedy.UNI, "org.jboss.resteasy.", """
                reactive.server: ServerExceptionMapper ServerRequestFilter ServerResponseFilter
                """);
        add(Reach.CALLBACK, Remedy.VOID, "io.quarkus.", """
                runtime: Startup Shutdown
                vertx.web: RouteFilter
                """);
        add(Reach.INTERCEPTOR, Remedy.UNI, "io.quarkus.", """
                hibernate.reactive.panache.common: WithTransaction WithSession WithSessionOnDemand
                hibernate.reactive.panache.common.runtime: ReactiveTransactional
                cache: CacheResult CacheInvalidate CacheInvalidateAll
                """);
        add(Reach.INTERCEPTOR, Remedy.MUTINY, "io.quarkus.", "security: Authenticated PermissionsAllowed");
        add(Reach.INTERCEPTOR, Remedy.PLAIN, "io.quarkus.", "arc: Lock");
    }

    private static void telemetry() {
        add(Reach.ASPECT, Remedy.STAGE, "io.micrometer.", """
                observation.annotation: Observed
                core.annotation: Timed Counted
                """);
        add(Reach.PROXY, Remedy.PLAIN, "io.micrometer.", "tracing.annotation: NewSpan ContinueSpan");
        add(Reach.ASPECT, Remedy.EITHER, "io.opentelemetry.", "instrumentation.annotations: WithSpan");
    }

    /** Each line has the rest of a package's name, a colon, and annotations of that package. */
    private static void add(Reach reach, Remedy remedy, String prefix, String lines) {
        lines.lines().forEach(line -> {
            int colon = line.indexOf(": ");
            for (String name : line.substring(colon + 2).split(" ", -1)) {
                RULES.put(prefix + line.substring(0, colon) + "." + name, new Rule(reach, remedy));
            }
        });
    }
}
