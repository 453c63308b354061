/**
 * Awaits and returns Netty's futures, and runs what starts on a Netty event loop on that thread. It does nothing without
 * Netty. Start at {@link dev.fermata.netty.NettyAsync}.
 */
@org.jspecify.annotations.NullMarked
module dev.fermata.netty {
    requires transitive dev.fermata;
    requires static io.netty.common;
    requires static io.netty.transport;
    requires static org.jspecify;

    exports dev.fermata.netty;

    provides dev.fermata.adapter.HostFinder with
            dev.fermata.netty.internal.NettyHostFinder;
}
