package dev.fermata.processor.fuzz;

import com.google.common.base.Throwables;
import dev.fermata.processor.fuzz.BatchCompiler.Unit;
import dev.fermata.processor.fuzz.Plan.Fate;
import dev.fermata.processor.fuzz.Verdict.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds programs as blocking Java and with the processor, and compares what they do under every plan. */
final class Comparison {
    private static final int EVENTS_SHOWN = 4;

    private final BatchCompiler compiler;
    private final Side rewritten;
    private long runs;

    Comparison(BatchCompiler compiler, Side rewritten) {
        this.compiler = compiler;
        this.rewritten = rewritten;
    }

    /** How many runs of rewritten code have been compared. */
    long runs() {
        return runs;
    }

    List<Verdict> judge(List<Node> programs) {
        List<String> sources = programs.stream().map(Node::print).toList();
        List<Unit> plain = compiler.compile(Side.BLOCKING, sources);
        List<String> valid = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            if (plain.get(i).errors.isEmpty()) {
                valid.add(sources.get(i));
            }
        }
        Iterator<Unit> built = compiler.compile(rewritten, valid).iterator();
        List<Verdict> verdicts = new ArrayList<>();
        for (Unit unit : plain) {
            verdicts.add(
                    unit.errors.isEmpty() ? judge(unit, built.next()) : new Verdict(Kind.REJECTED, unit.errors.get(0)));
        }
        return verdicts;
    }

    private Verdict judge(Unit plain, Unit built) {
        Map<Plan, List<String>> expected;
        try {
            expected = expectations(plain.load());
        } catch (ReflectiveOperationException | LinkageError e) {
            return new Verdict(Kind.REJECTED, e.toString());
        }
        if (expected.values().stream().flatMap(List::stream).anyMatch(event -> event.contains("VerifyError"))) {
            return new Verdict(Kind.REJECTED, "plain javac wrote a class that fails verification");
        }
        if (!built.errors.isEmpty()) {
            return new Verdict(Kind.DOES_NOT_COMPILE, String.join("\n", built.errors));
        }
        List<String> added = new ArrayList<>(built.warnings);
        plain.warnings.forEach(added::remove);
        if (!added.isEmpty()) {
            return new Verdict(Kind.NEW_WARNING, String.join("\n", added));
        }
        try {
            return compare(built.load(), expected);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return new Verdict(Kind.DOES_NOT_RUN, Throwables.getStackTraceAsString(e));
        }
    }

    private static Map<Plan, List<String>> expectations(Class<?> program) throws ReflectiveOperationException {
        Map<Plan, List<String>> expected = new LinkedHashMap<>();
        Trace undisturbed = Side.BLOCKING.run(program, Plan.NONE_SUSPEND);
        expected.put(Plan.NONE_SUSPEND, undisturbed.events);
        expected.put(Plan.ALL_SUSPEND, undisturbed.events);
        for (int await = 0; await < undisturbed.awaits(); await++) {
            expected.put(new Plan(false, await, Fate.SUSPENDS), undisturbed.events);
            expected.put(new Plan(true, await, Fate.FINISHES_AT_ONCE), undisturbed.events);
            Plan failing = new Plan(false, await, Fate.FAILS_AT_ONCE);
            List<String> failed = Side.BLOCKING.run(program, failing).events;
            expected.put(failing, failed);
            expected.put(new Plan(true, await, Fate.FAILS_AFTER_SUSPENDING), failed);
            Plan cancelling = new Plan(true, await, Fate.IS_CANCELLED);
            expected.put(cancelling, Side.BLOCKING.run(program, cancelling).events);
        }
        return expected;
    }

    private Verdict compare(Class<?> program, Map<Plan, List<String>> expectations)
            throws ReflectiveOperationException {
        for (Map.Entry<Plan, List<String>> entry : expectations.entrySet()) {
            runs++;
            List<String> expected = entry.getValue();
            List<String> actual = rewritten.run(program, entry.getKey()).events;
            if (!actual.equals(expected)) {
                int same = 0;
                while (same < Math.min(actual.size(), expected.size())
                        && actual.get(same).equals(expected.get(same))) {
                    same++;
                }
                return new Verdict(
                        Kind.DIFFERENT_TRACE,
                        "%s, after %d equal events%n  blocking:  %s%n  rewritten: %s"
                                .formatted(entry.getKey(), same, excerpt(expected, same), excerpt(actual, same)));
            }
        }
        return new Verdict(Kind.SAME, "");
    }

    private static List<String> excerpt(List<String> events, int from) {
        return events.subList(from, Math.min(events.size(), from + EVENTS_SHOWN));
    }
}
