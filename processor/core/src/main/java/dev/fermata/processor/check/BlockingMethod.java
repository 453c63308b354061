package dev.fermata.processor.check;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Well-known methods that block their thread.
 *
 * @param owner the class that declares them, or a supertype of it
 * @param names matches their names
 * @param instead what to use in async code
 */
record BlockingMethod(String owner, Pattern names, When when, String instead) {
    enum When {
        ALWAYS,
        /** Only the overloads that take a time to wait. */
        TIMED,
        /** Only if the bytes come from a socket, a process or standard input. */
        SLOW_INPUT
    }

    private static final String CONCURRENT = "java.util.concurrent.";
    private static final String SLEEP = "await(sleep(...))";
    private static final String THREAD = "await(toThread(...))";
    private static final String EVENT = "an AsyncEvent";
    private static final String QUEUE = "an AsyncQueue";
    private static final String SEMAPHORE = "an AsyncSemaphore";
    private static final String UNI = "await(uni) with fermata-mutiny";

    private static final String FUTURE = CONCURRENT + "Future";
    private static final String VERTX_FUTURE = "io.vertx.core.Future";
    private static final String NETTY_FUTURE = "io.netty.util.concurrent.Future";
    private static final String RX = "io.reactivex.rxjava3.core.";

    /** These don't block once they have ended. */
    static final Set<String> FUTURES = Set.of(FUTURE, VERTX_FUTURE, NETTY_FUTURE);

    static final List<BlockingMethod> ALL = List.of(
            always("java.lang.Thread", "sleep", SLEEP),
            always("java.lang.Thread", "join", THREAD),
            always("java.lang.Object", "wait", EVENT),
            always("java.lang.Process", "waitFor", "await(process.onExit())"),
            always("java.lang.IO", "readln", THREAD),
            always("java.io.Console", "readLine|readPassword", THREAD),
            reading("java.io.InputStream", "read.*|skip.*|transferTo"),
            reading("java.io.DataInput", "read.*|skipBytes"),
            reading("java.io.Reader", "read([A-Z].*)?|lines|skip|transferTo"),
            reading("java.util.Scanner", "next.*|hasNext.*|findInLine|findWithinHorizon"),
            always("java.net.ServerSocket", "accept", "Tcp.listen"),
            always("java.net.Socket", "connect", "Tcp.connect"),
            always("java.net.DatagramSocket", "receive", THREAD),
            always("java.net.http.HttpClient", "send", "await(client.sendAsync(...))"),
            always(CONCURRENT + "TimeUnit", "sleep", SLEEP),
            always(FUTURE, "get|join", "await(...) on the future"),
            always(CONCURRENT + "BlockingQueue", "(put|take)(First|Last)?", QUEUE),
            timed(CONCURRENT + "BlockingQueue", "(poll|offer)(First|Last)?", QUEUE + " and waitFor(...)"),
            always(CONCURRENT + "CompletionService", "take", "asCompleted(...)"),
            timed(CONCURRENT + "CompletionService", "poll", "asCompleted(...)"),
            always(CONCURRENT + "CountDownLatch", "await", EVENT),
            always(CONCURRENT + "CyclicBarrier", "await", THREAD),
            always(CONCURRENT + "Semaphore", "acquire|acquireUninterruptibly", SEMAPHORE),
            timed(CONCURRENT + "Semaphore", "tryAcquire", SEMAPHORE + " and waitFor(...)"),
            always(CONCURRENT + "ExecutorService", "awaitTermination|invokeAll|invokeAny", THREAD),
            timed(CONCURRENT + "locks.Lock", "tryLock", "an AsyncLock and waitFor(...)"),
            always(CONCURRENT + "locks.Condition", "await.*", EVENT),
            always(CONCURRENT + "locks.LockSupport", "park|parkNanos|parkUntil", SLEEP),
            always(
                    "reactor.core.publisher.Mono",
                    "block|blockOptional",
                    "await(mono) with fermata-reactor, or await(mono.toFuture()),"),
            always(
                    "reactor.core.publisher.Flux",
                    "blockFirst",
                    "await(flux.next()) with fermata-reactor, or await(flux.next().toFuture()),"),
            always(
                    "reactor.core.publisher.Flux",
                    "blockLast",
                    "await(flux.last()) with fermata-reactor, or await(flux.last().toFuture()),"),
            always(
                    "reactor.core.publisher.Flux",
                    "toIterable|toStream",
                    "awaitEach(iterate(flux)) with fermata-reactor"),
            always("io.smallrye.mutiny.groups.UniAwait", "indefinitely|atMost", UNI),
            always("io.smallrye.mutiny.groups.UniAwaitOptional", "indefinitely|atMost", UNI),
            always(
                    "io.smallrye.mutiny.groups.MultiSubscribe",
                    "asIterable|asStream",
                    "awaitEach(iterate(multi)) with fermata-mutiny"),
            always(RX + "Single", "blocking.*", "await(single) with fermata-rxjava"),
            always(RX + "Maybe", "blocking.*", "await(maybe) with fermata-rxjava"),
            always(RX + "Completable", "blocking.*", "await(completable) with fermata-rxjava"),
            always(RX + "Flowable", "blocking.*", "awaitEach(iterate(flowable)) with fermata-rxjava"),
            always(NETTY_FUTURE, "(sync|await)(Uninterruptibly)?", "await(future) with fermata-netty"),
            always(VERTX_FUTURE, "await", "await(future) with fermata-vertx, or await(future.toCompletionStage()),"));

    private static BlockingMethod always(String owner, String names, String instead) {
        return new BlockingMethod(owner, Pattern.compile(names), When.ALWAYS, instead);
    }

    private static BlockingMethod timed(String owner, String names, String instead) {
        return new BlockingMethod(owner, Pattern.compile(names), When.TIMED, instead);
    }

    private static BlockingMethod reading(String owner, String names) {
        return new BlockingMethod(owner, Pattern.compile(names), When.SLOW_INPUT, THREAD + ", or Tcp for a socket,");
    }
}
