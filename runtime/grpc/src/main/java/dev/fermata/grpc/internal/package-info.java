/** What is public only for {@link java.util.ServiceLoader}. Nothing here is API. */
@NullMarked
package dev.fermata.grpc.internal;

import org.jspecify.annotations.NullMarked;
