package dev.fermata.processor.fuzz;

import dev.fermata.processor.AsyncProcessor;
import dev.fermata.processor.ClaimingProcessor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks the programs of a range of seeds. It goes on after a failure, and shrinks the first few of each kind. */
record Campaign(long firstSeed, int count, int shrinksPerKind) {
    private static final int BATCH = 50;
    private static final int MAX_REJECTED_PERCENT = 3;

    record Report(int programs, long runs, List<Failure> rejected, List<Failure> faults) {
        boolean passed() {
            return faults.isEmpty() && rejected.size() * 100L <= (long) programs * MAX_REJECTED_PERCENT;
        }

        String summary() {
            StringBuilder text =
                    new StringBuilder("%d programs, %d runs compared, %d rejected by plain javac, %d faults"
                            .formatted(programs, runs, rejected.size(), faults.size()));
            for (Failure failure : faults.isEmpty() && !passed() ? rejected : faults) {
                text.append("\n  seed ").append(failure.seed()).append(": ");
                text.append(failure.verdict().signature());
            }
            return text.toString();
        }
    }

    static Campaign fromProperties() {
        return new Campaign(
                Long.getLong("fuzz.seed", 1),
                Integer.getInteger("fuzz.count", 300),
                Integer.getInteger("fuzz.shrinks", 2));
    }

    static Side fermata() {
        return new Side(false, () -> List.of(new AsyncProcessor(), new ClaimingProcessor()));
    }

    /** For long runs, which need no test runner and have no time limit. */
    public static void main(String[] args) {
        Report report = fromProperties().run(fermata(), System.out::println);
        System.out.println(report.summary());
        System.exit(report.passed() ? 0 : 1);
    }

    /** Each shrunk failure is described to the log as soon as it is ready. */
    Report run(Side rewritten, Consumer<String> log) {
        List<Failure> failures = Collections.synchronizedList(new ArrayList<>());
        long runs = IntStream.range(0, (count + BATCH - 1) / BATCH)
                .parallel()
                .mapToLong(batch -> check(firstSeed + (long) batch * BATCH, rewritten, failures, log))
                .sum();
        Map<Boolean, List<Failure>> byFault = failures.stream()
                .sorted(Comparator.comparingLong(Failure::seed))
                .collect(Collectors.partitioningBy(failure -> failure.verdict().isFault()));
        return new Report(count, runs, byFault.get(false), byFault.get(true));
    }

    /** Checks one batch, and gives the number of runs that it compared. */
    private long check(long start, Side rewritten, List<Failure> failures, Consumer<String> log) {
        List<Node> programs = LongStream.range(start, Math.min(start + BATCH, firstSeed + count))
                .mapToObj(Generator::program)
                .toList();
        try (BatchCompiler compiler = new BatchCompiler()) {
            Comparison comparison = new Comparison(compiler, rewritten);
            List<Verdict> verdicts = comparison.judge(programs);
            for (int i = 0; i < programs.size(); i++) {
                Failure failure = new Failure(start + i, programs.get(i), verdicts.get(i));
                if (failure.verdict().isFault()) {
                    if (alike(failure, List.copyOf(failures)) < shrinksPerKind) {
                        failure = Shrinker.shrink(failure, new Comparison(compiler, rewritten));
                    }
                    log.accept(failure.describe());
                }
                if (failure.verdict().kind() != Verdict.Kind.SAME) {
                    failures.add(failure);
                }
            }
            return comparison.runs();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long alike(Failure failure, List<Failure> others) {
        String signature = failure.verdict().signature();
        return others.stream()
                .filter(other -> other.verdict().signature().equals(signature))
                .count();
    }
}
