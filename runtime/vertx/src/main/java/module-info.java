/** Awaits and returns Vert.x futures, and reads and writes its streams. Start at {@link dev.fermata.vertx.VertxAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.vertx {
    requires transitive dev.fermata;
    requires transitive io.vertx.core;
    requires dev.fermata.netty;
    requires static io.vertx.web;
    requires static org.jspecify;

    exports dev.fermata.vertx;

    provides dev.fermata.ContextCarrier with
            dev.fermata.vertx.internal.VertxContextCarrier;
    provides dev.fermata.adapter.HostFinder with
            dev.fermata.vertx.internal.VertxHostFinder;
}
