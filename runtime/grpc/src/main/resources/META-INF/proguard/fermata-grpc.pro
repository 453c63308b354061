# gRPC's own copy of Netty is optional, and is detected by the name of one class.
-dontwarn dev.fermata.grpc.internal.**
-keepnames class io.grpc.netty.shaded.io.netty.util.internal.ThreadExecutorMap
