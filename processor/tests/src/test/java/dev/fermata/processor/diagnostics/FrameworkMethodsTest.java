package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.FrameworkStubs.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class FrameworkMethodsTest {
    @Test
    void theErrorNamesATypeThatTheFrameworkUnderstands() {
        assertAsMarked("""
                abstract class Demo {
                  @GetMapping @Async
                  Coroutine<String> a() { return result(""); } // ERROR: Coroutine under @GetMapping ... never run ... Mono<String>
                  @EventListener private Coroutine<Void> b() { return done(); } // ERROR: Return Mono<Void>
                  @HttpExchange abstract AsyncIterator<List<Long>> c(); // ERROR: AsyncIterator under ... Flux<List<Long>>
                  @Retryable abstract Coroutine<Long> d(); // ERROR: before its code starts ... Mono<Long>
                  @GET abstract Coroutine<Long> e(); // ERROR: @GET ... Uni<Long> or CompletionStage<Long>
                  @javax.ws.rs.Path abstract AsyncIterator<Long> f(); // ERROR: Multi<Long>
                  @WithTransaction abstract Coroutine<Long> g(); // ERROR: Return Uni<Long> instead
                  @jakarta.transaction.Transactional abstract Coroutine<Long> h(); // ERROR: Uni<Long> ... Mono<Long>
                  @Timed abstract Coroutine<Long> i(); // ERROR: Return CompletionStage<Long>
                  @PostConstruct abstract Coroutine<Void> j(); // ERROR: Return void ... run(...)
                  abstract Coroutine<Void> k(@Observes String event); // ERROR: @Observes ... Return void
                  @ConcurrencyLimit abstract Coroutine<Long> l(); // ERROR: Return Long ... run(...)
                  @GetMapping abstract <C extends Coroutine<Long>> C m(); // ERROR: Mono<Long>
                  @GetMapping abstract dev.fermata.sync.AsyncQueue<Long> n(); // ERROR: Flux<Long>
                  @GetMapping @SuppressWarnings("rawtypes") abstract Coroutine o(); // ERROR: Mono<
                }
                """);
    }

    @Test
    void whatNoFrameworkCallsOrWrapsCompiles() {
        assertAsMarked("""
                @RestController @RequestMapping @Path class Demo {
                  @Async public Coroutine<Void> helper(@ModelAttribute String model) { return done(); }
                  @Bean public AsyncIterator<Long> items() { return null; }
                  @GetMapping @Transactional @Async CompletionStage<String> get() {
                    await(helper(""));
                    return CompletableFuture.completedFuture("");
                  }
                  @interface Scheduled {}
                  @Scheduled Coroutine<Void> own() { return done(); }
                }
                @BootstrapWith @interface BootTest {}
                @BootTest @Transactional class SomeTest {
                  Coroutine<Void> helper() { return done(); }
                }
                """);
    }

    @Test
    void anAnnotationOfTheClassCoversOnlyWhatIsWrapped() {
        assertAsMarked("""
                @Transactional class Demo {
                  public Coroutine<Void> a() { return done(); } // ERROR: @Transactional of Demo ... make it private
                  Coroutine<Void> b() { return done(); } // ERROR: Mono<Void>
                  private Coroutine<Void> c() { return done(); }
                  public static Coroutine<Void> d() { return done(); }
                  public final Coroutine<Void> e() { return done(); }
                  @Bean public Coroutine<Void> f() { return done(); }
                  public dev.fermata.sync.AsyncQueue<Long> queue() { return null; }
                  class Inner { public Coroutine<Void> g() { return done(); } }
                }
                @RolesAllowed class Guarded {
                  public final Coroutine<Void> a() { return done(); } // ERROR: @RolesAllowed of Guarded
                  @PermitAll public Coroutine<Void> b() { return done(); }
                }
                """);
    }

    @Test
    void annotationsAreInheritedAsTheirFrameworkHasIt() {
        assertAsMarked("""
                interface Api<T> {
                  @GetMapping T a();
                  @GET T b();
                  @Transactional T c();
                  @Retry T d();
                }
                class Demo implements Api<Coroutine<Void>> {
                  public Coroutine<Void> a() { return done(); } // ERROR: @GetMapping of Api.a
                  public Coroutine<Void> a(int overload) { return done(); }
                  public Coroutine<Void> b() { return done(); } // ERROR: @GET of Api.b
                  public Coroutine<Void> c() { return done(); } // ERROR: @Transactional of Api.c
                  public Coroutine<Void> d() { return done(); }
                }
                @Transactional interface Store {}
                class Stored implements Store { Coroutine<Void> a() { return done(); } } // ERROR: @Transactional of Store
                @Retry class Retried {}
                class Child extends Retried { Coroutine<Void> a() { return done(); } } // ERROR: @Retry
                @WithTransaction class NotInherited {}
                class Free extends NotInherited { Coroutine<Void> a() { return done(); } }
                """);
    }

    @Test
    void onlyAnInterceptorWrapsWhatItsClassInherits() {
        assertAsMarked("""
                class Base {
                  public Coroutine<Void> save() { return done(); }
                  static Coroutine<Void> helper() { return done(); }
                }
                @Retry class Demo extends Base {} // ERROR: inherited method Base.save ... @Retry of Demo ... Uni<Void>
                @Transactional class Proxied extends Base {}
                @Retry class Overriding extends Base {
                  public Coroutine<Void> save() { return done(); } // ERROR: This method
                }
                """);
    }

    @Test
    void jakartasTransactionalFollowsSpringsRulesOnSpring() {
        String classes = """
                @jakarta.transaction.Transactional interface Store {}
                class Demo implements Store { Coroutine<Void> a() { return done(); } } %s
                """;
        assertAsMarked(classes.formatted(""));
        assertAsMarked(classes.formatted("// ERROR: @Transactional of Store"), "org.springframework.aop.Advisor");
    }

    @Test
    void composedRepeatedAndCyclicAnnotations() {
        assertAsMarked("""
                @Pong @interface Ping {}
                @Ping @Transactional @interface Pong {}
                @Loop @interface Loop {}
                @EventListener @java.lang.annotation.Repeatable(Ons.class) @interface On {}
                @interface Ons { On[] value(); }
                interface Demo {
                  @Ping Coroutine<Void> a(); // ERROR: @Ping ... Mono<Void>
                  @Loop Coroutine<Void> b();
                  @On @On Coroutine<Void> c(); // ERROR: @On,
                }
                @Ping interface Stereotyped { Coroutine<Void> a(); } // ERROR: @Ping of Stereotyped
                """);
    }

    @Test
    void springsAsyncIsNamedAsTheWrongImport() {
        assertAsMarked("""
                class Demo {
                  @org.springframework.scheduling.annotation.Async void a() {
                    await(sleep(1)); // ERROR: Import dev.fermata.annotations.Async, not org.springframework.scheduling.annotation.Async
                    emit(1); // ERROR: emit ... is Spring's
                    new Object() { { await(sleep(1)); } }; // ERROR: Mark the method @Async
                    run(async(() -> { await(sleep(1)); }));
                  }
                  @org.springframework.scheduling.annotation.Async
                  Coroutine<Void> b() { return done(); } // ERROR: Spring's @Async ... Import dev.fermata ... CompletableFuture<Void>
                  @org.springframework.scheduling.annotation.Async @Async CompletableFuture<Void> both() {
                    await(sleep(1));
                    return CompletableFuture.completedFuture(null);
                  }
                }
                """);
    }
}
