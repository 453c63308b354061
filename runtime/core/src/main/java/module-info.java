/** Fermata's runtime: coroutines, tasks and the event loop. Start at {@link dev.fermata.Asyncio}. */
@org.jspecify.annotations.NullMarked
module dev.fermata {
    requires transitive dev.fermata.annotations;
    requires static java.logging;
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jetbrains.annotations;
    requires static org.jspecify;
    requires jdk.unsupported; // sun.misc.Signal, for Ctrl-C

    exports dev.fermata;
    exports dev.fermata.adapter;
    exports dev.fermata.internal;
    exports dev.fermata.io;
    exports dev.fermata.net;
    exports dev.fermata.sync;
    // Not API. They are for fermata-test, which build tools put on the class path, where no qualified export reaches.
    exports dev.fermata.internal.context;
    exports dev.fermata.internal.driver;
    exports dev.fermata.internal.engine;
    exports dev.fermata.internal.inspect;
    exports dev.fermata.internal.io;
    exports dev.fermata.internal.library;
    exports dev.fermata.internal.net;

    uses dev.fermata.ContextCarrier;
    uses dev.fermata.adapter.HostFinder;
}
