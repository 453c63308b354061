package dev.fermata.bench.grpc;

/** Where the code at the two ends runs. A contender's turns go through these in order. */
enum Threads {
    /** Plain code runs in gRPC's pool, and Fermata goes on from there to a loop. */
    POOL("default executors"),
    /** All code runs on Netty's event loops, as when a handler makes the calls. */
    EVENT_LOOPS("direct executors"),
    /** The same, but Fermata's callers have a thread of their own, which the plain ones don't. */
    OWN_LOOP("direct executors, callers in `run`");

    final String label;

    Threads(String label) {
        this.label = label;
    }
}
