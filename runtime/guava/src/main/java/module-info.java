/** Awaits and returns Guava's {@code ListenableFuture}. Start at {@link dev.fermata.guava.GuavaAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.guava {
    requires transitive com.google.common;
    requires transitive dev.fermata;
    requires dev.fermata.netty;
    requires static com.google.j2objc.annotations; // Javadoc warns without it, about an annotation in Guava.
    requires static org.jspecify;

    exports dev.fermata.guava;
}
