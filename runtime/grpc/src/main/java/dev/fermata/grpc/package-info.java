/** Serves and makes gRPC calls in async code. Start at {@link dev.fermata.grpc.GrpcAsync}. */
@NullMarked
package dev.fermata.grpc;

import org.jspecify.annotations.NullMarked;
