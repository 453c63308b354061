package dev.fermata.bench.reactor;

import dev.fermata.bench.report.Table;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import reactor.core.publisher.Mono;

/** Request handlers that return a Mono, with awaits and with operators, subscribed to on a Netty event loop as WebFlux does. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Handlers.REQUESTS)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 2,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
public class Handlers {
    static final int REQUESTS = 1_000;

    /** Above the boxes that the JDK caches. */
    private static final int FIRST = 1_000;

    @Param
    public Workload workload;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final EventLoop eventLoop = group.next();
    private final Backend backend = new Backend(eventLoop);
    private int left;

    public static Table measure() throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(Handlers.class.getName()).shouldFailOnError(true).verbosity(VerboseMode.SILENT);
        Table table = new Table(
                "ns for a request",
                Stream.of(Workload.values()).map(Workload::name).toList());
        for (RunResult result : new Runner(options).run()) {
            table.put(
                    result.getParams().getParam("workload"),
                    result.getParams().getBenchmark().endsWith("awaits") ? "`await`" : "Operators",
                    result.getPrimaryResult().getStatistics().getPercentile(50));
        }
        return table;
    }

    @TearDown
    public void stop() {
        group.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    }

    @Benchmark
    public void awaits() {
        serve(start -> workload.withAwaits(backend, start));
    }

    @Benchmark
    public void operators() {
        serve(start -> workload.withOperators(backend, start));
    }

    private void serve(IntFunction<Mono<Integer>> handler) {
        CompletableFuture<Void> all = new CompletableFuture<>();
        eventLoop.execute(() -> {
            left = REQUESTS;
            for (int start = FIRST; start < FIRST + REQUESTS; start++) {
                int expected = start + workload.added;
                handler.apply(start).subscribe(value -> check(value, expected, all), all::completeExceptionally);
            }
        });
        all.join();
    }

    private void check(int value, int expected, CompletableFuture<Void> all) {
        if (value != expected) {
            all.completeExceptionally(new IllegalStateException(value + " is not " + expected));
        } else if (--left == 0) {
            all.complete(null);
        }
    }
}
