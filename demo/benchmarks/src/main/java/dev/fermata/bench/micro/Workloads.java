package dev.fermata.bench.micro;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What every contender shares. One invocation is a whole run of {@link #COUNT} operations, on one thread. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Workloads.COUNT)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 2,
        jvmArgs = {
            "-Xms1g",
            "-Xmx1g",
            "-XX:+UseG1GC",
            "-XX:+AlwaysPreTouch",
            "-Djdk.virtualThreadScheduler.parallelism=1"
        })
public abstract class Workloads {
    static final int COUNT = 10_000;
    static final int YIELDERS = 100;
    static final int CALLERS = 20;
    static final int HOUR_SECONDS = 3_600;

    /** Above the JDK's cache of boxed integers, so that boxing costs what it does in real code. */
    static final int LARGE = 1_000;

    private static final int HASH_OF_ALL = hashOfAll();

    /** Work that the JIT can't fold across a loop. */
    static int hash(int sofar, int next) {
        return (sofar * 31 + next) & 0xFFFFFF;
    }

    private static int hashOfAll() {
        int hash = LARGE;
        for (int i = 0; i < COUNT; i++) {
            hash = hash(hash, i);
        }
        return hash;
    }

    static int checkHash(int actual) {
        return check(HASH_OF_ALL, actual);
    }

    static int check(int expected, int actual) {
        if (expected != actual) {
            throw new AssertionError("The workload gave " + actual + ", not " + expected);
        }
        return actual;
    }
}
