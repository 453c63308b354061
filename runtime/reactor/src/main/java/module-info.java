/** Awaits and returns Reactor's types. Start at {@link dev.fermata.reactor.ReactorAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.reactor {
    requires transitive dev.fermata;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static context.propagation;
    requires static org.jspecify;
    requires static spring.beans;
    requires static spring.context;
    requires static spring.core;
    requires static spring.tx;

    exports dev.fermata.reactor;

    opens dev.fermata.reactor.internal;
}
