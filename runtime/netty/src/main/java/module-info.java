/** Runs a subscription that is made on a Netty event loop on that thread. It has no API, and does nothing without Netty. */
@org.jspecify.annotations.NullMarked
module dev.fermata.netty {
    requires dev.fermata;
    requires static io.netty.common;
    requires static io.netty.transport;
    requires static org.jspecify;

    provides dev.fermata.adapter.HostFinder with
            dev.fermata.netty.NettyHostFinder;
}
