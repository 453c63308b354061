package dev.fermata.bench.reactor;

import static dev.fermata.reactor.ReactorAsync.await;

import dev.fermata.annotations.Async;
import dev.fermata.bench.report.Table;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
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

/** Ten awaits in a method that returns a Mono, beside ten {@code flatMap}s, both subscribed to on a Netty event loop. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(TenSteps.SUBSCRIPTIONS)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 2,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
public class TenSteps {
    static final int SUBSCRIPTIONS = 1_000;
    private static final int STEPS = 10;

    /** When each step's value comes: in the event loop's next task, as a response does, or inside {@code subscribe}. */
    @Param({"later", "at once"})
    public String answer;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final EventLoop eventLoop = group.next();
    private int left;

    public static Table measure() throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(TenSteps.class.getName()).shouldFailOnError(true).verbosity(VerboseMode.SILENT);
        Table table = new Table("ns for ten steps");
        for (RunResult result : new Runner(options).run()) {
            table.put(
                    "Values come " + result.getParams().getParam("answer"),
                    result.getParams().getBenchmark().endsWith("awaits") ? "`await`" : "`flatMap`",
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
        subscribeToEach(this::awaiting);
    }

    @Benchmark
    public void flatMaps() {
        subscribeToEach(this::chained);
    }

    @Async
    private Mono<Integer> awaiting(int start) {
        int value = start;
        for (int step = 0; step < STEPS; step++) {
            value = await(next(value));
        }
        return Mono.just(value);
    }

    private Mono<Integer> chained(int start) {
        Mono<Integer> chain = Mono.just(start);
        for (int step = 0; step < STEPS; step++) {
            chain = chain.flatMap(this::next);
        }
        return chain;
    }

    private Mono<Integer> next(int value) {
        return answer.equals("later")
                ? Mono.create(sink -> eventLoop.execute(() -> sink.success(value + 1)))
                : Mono.fromSupplier(() -> value + 1);
    }

    private void subscribeToEach(IntFunction<Mono<Integer>> method) {
        CompletableFuture<Void> all = new CompletableFuture<>();
        eventLoop.execute(() -> {
            left = SUBSCRIPTIONS;
            for (int i = 0; i < SUBSCRIPTIONS; i++) {
                int expected = i + STEPS;
                method.apply(i).subscribe(value -> check(value, expected, all), all::completeExceptionally);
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
