/**
 * Serves and makes gRPC calls in async code. Start at {@link dev.fermata.grpc.GrpcAsync}.
 *
 * @provides dev.fermata.adapter.HostFinder
 */
@org.jspecify.annotations.NullMarked
module dev.fermata.grpc {
    requires transitive dev.fermata;
    requires transitive io.grpc;
    requires transitive io.grpc.stub;
    requires dev.fermata.context;
    requires dev.fermata.netty;
    requires static io.grpc.netty.shaded;
    requires static org.jspecify;

    exports dev.fermata.grpc;

    provides dev.fermata.adapter.HostFinder with
            dev.fermata.grpc.internal.ShadedNettyHostFinder;
}
