/** Fermata's runtime: coroutines, tasks and the event loop. Start at {@link dev.fermata.Asyncio}. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("module") // fermata-test is built later.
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
    exports dev.fermata.internal.machine;
    exports dev.fermata.io;
    exports dev.fermata.net;
    exports dev.fermata.sync;
    // On the class path, where no qualified export reaches, fermata-test gets these through its agent.
    exports dev.fermata.internal.bridge to
            dev.fermata.test;
    exports dev.fermata.internal.context to
            dev.fermata.test;
    exports dev.fermata.internal.driver to
            dev.fermata.test;
    exports dev.fermata.internal.engine to
            dev.fermata.test;
    exports dev.fermata.internal.inspect to
            dev.fermata.test;
    exports dev.fermata.internal.io to
            dev.fermata.test;
    exports dev.fermata.internal.loop to
            dev.fermata.test;
    exports dev.fermata.internal.net to
            dev.fermata.test;
    exports dev.fermata.internal.primitive to
            dev.fermata.test;

    uses dev.fermata.ContextCarrier;
    uses dev.fermata.adapter.HostFinder;
}
