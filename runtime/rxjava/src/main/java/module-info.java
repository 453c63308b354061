/** Awaits and returns the types of RxJava 3. Start at {@link dev.fermata.rxjava.RxAsync}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.rxjava {
    requires transitive dev.fermata;
    requires transitive io.reactivex.rxjava3;
    requires dev.fermata.netty;
    requires org.reactivestreams;
    requires static org.jspecify;

    exports dev.fermata.rxjava;
}
