/** Awaits and returns Reactor's types. Start at {@link dev.fermata.reactor.ReactorAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.reactor {
    requires transitive dev.fermata;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static org.jspecify;

    exports dev.fermata.reactor;
}
