package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.inspect.AsyncTraces;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The end of a run, for a person to read. Only a replay keeps one, so a run that passes pays nothing for it. */
public final class Story {
    private static final int LAST_LINES = 30;
    private static final int EARLIER_FAULTS = 20;

    private record Line(long nanos, String who, String what, boolean isFault) {}

    private final Clock clock;
    private final Deque<Line> last = new ArrayDeque<>();
    private final Deque<Line> earlierFaults = new ArrayDeque<>();

    /** What happened inside the running step, which is told after that. */
    private final List<Line> duringStep = new ArrayList<>();

    private boolean open;
    private boolean inStep;
    private @Nullable String from;
    private long omitted;

    Story(Clock clock, boolean kept) {
        this.clock = clock;
        open = kept;
    }

    public void fault(Supplier<String> what) {
        if (open) {
            add(new Line(clock.now(), "FAULT", what.get(), true));
        }
    }

    void note(String who, Supplier<String> what) {
        if (open) {
            add(new Line(clock.now(), who, what.get(), false));
        }
    }

    void beforeStep(Fiber task) {
        if (open) {
            inStep = true;
            from = placeOf(task);
        }
    }

    void afterStep(Fiber task, Supplier<String> who, boolean outOfTurn) {
        if (inStep) {
            inStep = false;
            String to = placeOf(task);
            String what =
                    (from == null ? "" : "from " + from + " ") + (to == null ? "" : "to " + to + " ") + stateOf(task);
            add(new Line(clock.now(), who.get(), what + (outOfTurn ? " [out of turn]" : ""), false));
            duringStep.forEach(this::add);
            duringStep.clear();
        }
    }

    /** The innermost line of the user's at which the task waits. */
    static @Nullable String placeOf(Fiber task) {
        StackTraceElement[] chain = Fibers.awaits(task, true, 64);
        return chain.length == 0 ? null : shortly(chain[0]);
    }

    private static String shortly(StackTraceElement place) {
        return place.getFileName() + ":" + place.getLineNumber();
    }

    private static String stateOf(Fiber task) {
        Throwable failure = Completions.failure(task);
        Waiter waiter = Fibers.waiter(task);
        if (Completions.isCancelled(task)) {
            return "ends cancelled";
        } else if (failure != null) {
            return "throws " + failure.getClass().getSimpleName() + originOf(failure);
        } else if (Completions.isDone(task)) {
            return "ends";
        }
        if (waiter == null) {
            return Fibers.isParked(task) ? "sleeps" : "yields";
        }
        // A hash code would differ in a replay.
        return "waits for " + waiter.describe().replaceAll("Promise@\\p{XDigit}+", "a promise");
    }

    /** The first line of a trace that is in neither the JDK, Fermata nor a library of assertions. */
    static String originOf(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .filter(place -> !AsyncTraces.isHidden(place.getClassName()))
                .filter(place -> !place.getClassName()
                        .matches("(java|jdk|org\\.(junit|assertj|hamcrest)|com\\.google\\.common)\\..*|\\[\\[.*"))
                .findFirst()
                .map(place -> " at " + shortly(place))
                .orElse("");
    }

    private void add(Line line) {
        if (inStep) {
            duringStep.add(line);
            return;
        }
        last.add(line);
        if (last.size() > LAST_LINES) {
            Line old = last.remove();
            if (old.isFault) {
                earlierFaults.add(old);
            }
            if (!old.isFault || (earlierFaults.size() > EARLIER_FAULTS && earlierFaults.poll() != null)) {
                omitted++;
            }
        }
    }

    /** It takes no more, except for the step that is under way. */
    void end() {
        open = false;
    }

    @Override
    public String toString() {
        int width = Stream.concat(earlierFaults.stream(), last.stream())
                .mapToInt(line -> line.who.length())
                .max()
                .orElse(1);
        StringBuilder text = new StringBuilder();
        Consumer<Line> print = line -> text.append(String.format(
                Locale.ROOT,
                "%s %9.3f s  %-" + width + "s  %s\n",
                line.isFault ? "!" : " ",
                line.nanos / 1e9,
                line.who,
                line.what));
        earlierFaults.forEach(print);
        if (omitted > 0) {
            text.append("  ... ").append(omitted).append(" more\n");
        }
        last.forEach(print);
        return text.toString();
    }
}
