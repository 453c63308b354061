/** Awaits and returns Mutiny's {@code Uni} and {@code Multi}. Start at {@link dev.fermata.mutiny.MutinyAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.mutiny {
    requires transitive dev.fermata;
    requires transitive io.smallrye.mutiny;
    requires dev.fermata.netty;
    requires static org.jspecify;

    exports dev.fermata.mutiny;

    provides io.smallrye.mutiny.infrastructure.UniInterceptor with
            dev.fermata.mutiny.internal.BlockingGuard,
            dev.fermata.mutiny.internal.CancelOrder;
    provides io.smallrye.mutiny.infrastructure.MultiInterceptor with
            dev.fermata.mutiny.internal.BlockingGuard;
}
