package dev.fermata.bench.grpc;

import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.call;
import static dev.fermata.grpc.GrpcAsync.reply;

import com.sun.management.OperatingSystemMXBean;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A server and its callers. For each line of input it takes a turn, and prints the calls per second and the CPU per
 * call.
 */
public final class Contender {
    private static final int CALLERS = 64;
    private static final Duration TURN = Duration.ofMillis(400);
    private static final byte[] REQUEST = new byte[64];

    private Contender() {}

    public static void main(String[] args) throws IOException {
        boolean isFermata = args[0].equals("fermata");
        ServerCalls.UnaryMethod<byte[], byte[]> method =
                isFermata ? (request, out) -> reply(out, echo(request)) : Contender::echoPlainly;
        EchoLink pooled = EchoLink.open(method, false);
        EchoLink direct = EchoLink.open(method, true);
        List<Threads> order = List.of(Threads.values());
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        for (int turn = 0; System.in.read() >= 0; turn++) {
            Threads threads = order.get(turn % order.size());
            EchoLink link = threads == Threads.POOL ? pooled : direct;
            long cpuBefore = system.getProcessCpuTime();
            long start = System.nanoTime();
            long end = start + TURN.toNanos();
            long calls = isFermata ? callWithFermata(threads, link, end) : callPlainly(link, end);
            double seconds = (System.nanoTime() - start) / 1e9;
            double cpuMicros = (system.getProcessCpuTime() - cpuBefore) / 1e3;
            System.out.println(calls / seconds + "\n" + cpuMicros / calls);
        }
        System.exit(0);
    }

    @Async
    private static Coroutine<byte[]> echo(byte[] request) {
        return result(request);
    }

    private static void echoPlainly(byte[] request, StreamObserver<byte[]> out) {
        out.onNext(request);
        out.onCompleted();
    }

    private static long callWithFermata(Threads threads, EchoLink link, long end) {
        if (threads != Threads.EVENT_LOOPS) {
            return run(callFromAll(link, end));
        }
        CompletableFuture<Void> onEventLoop = new CompletableFuture<>();
        CompletableFuture<Long> calls = onEventLoop.thenCompose(unused -> callFromThisThread(link, end));
        link.completeInCallback(onEventLoop);
        return calls.join();
    }

    @Async
    private static CompletableFuture<Long> callFromThisThread(EchoLink link, long end) {
        return CompletableFuture.completedFuture(await(callFromAll(link, end)));
    }

    @Async
    private static Coroutine<Long> callFromAll(EchoLink link, long end) {
        var callers =
                Stream.generate(() -> keepCalling(link, end)).limit(CALLERS).toList();
        return result(await(gather(callers)).stream().mapToLong(calls -> calls).sum());
    }

    @Async
    private static Coroutine<Long> keepCalling(EchoLink link, long end) {
        long calls = 0;
        do {
            check(await(call(link::echo, REQUEST)));
            calls++;
        } while (System.nanoTime() - end < 0);
        return result(calls);
    }

    private static long callPlainly(EchoLink link, long end) {
        var callers =
                Stream.generate(() -> new PlainCaller(link, end)).limit(CALLERS).toList();
        callers.forEach(caller -> link.echo(REQUEST, caller));
        return callers.stream().mapToLong(caller -> caller.total.join()).sum();
    }

    private static void check(byte[] response) {
        if (response.length != REQUEST.length) {
            throw new IllegalStateException("The echo has " + response.length + " bytes");
        }
    }

    private static final class PlainCaller implements StreamObserver<byte[]> {
        final CompletableFuture<Long> total = new CompletableFuture<>();
        private final EchoLink link;
        private final long end;
        private long calls;

        PlainCaller(EchoLink link, long end) {
            this.link = link;
            this.end = end;
        }

        @Override
        public void onNext(byte[] response) {
            check(response);
        }

        @Override
        public void onError(Throwable failure) {
            total.completeExceptionally(failure);
        }

        @Override
        public void onCompleted() {
            calls++;
            if (System.nanoTime() - end < 0) {
                link.echo(REQUEST, this);
            } else {
                total.complete(calls);
            }
        }
    }
}
