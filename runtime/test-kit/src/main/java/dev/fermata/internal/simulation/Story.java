package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.simulation.StoryLines.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happened in a run, for a person to read. Only a replay keeps one, so a run that passes pays nothing for it. */
public final class Story {
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private static final Pattern HASH_CODE = Pattern.compile("(Promise|Future)@\\p{XDigit}+");

    private final Clock clock;
    private final StoryLines lines = new StoryLines();

    /** What happened inside the running step, which is told after that. */
    private final List<Runnable> duringStep = new ArrayList<>();

    private boolean open;
    private boolean inStep;
    private @Nullable String from;
    private String marks = "";

    Story(Clock clock, boolean kept) {
        this.clock = clock;
        open = kept;
    }

    boolean isKept() {
        return open || inStep;
    }

    /** A fault of which a run may have very many, such as a lost datagram. */
    public void fault(Supplier<String> what) {
        if (open) {
            String text = what.get();
            add(Kind.FAULT, "FAULT", text, withoutNumbers(text));
        }
    }

    /** A fault of which each one counts, such as a crash. */
    void event(Supplier<String> what) {
        if (open) {
            add(Kind.EVENT, "FAULT", what.get(), null);
        }
    }

    void pause(Supplier<String> what, long nanos) {
        if (open) {
            String text = what.get();
            add(Kind.PAUSE, "FAULT", String.format(Locale.ROOT, "%s for %.3f ms", text, nanos / 1e6), text);
        }
    }

    /** Bytes that have arrived. */
    public void message(String sender, String receiver, Supplier<String> what) {
        if (open) {
            String text = what.get();
            String who = sender + " > " + receiver;
            add(Kind.MESSAGE, who, text, who + withoutNumbers(text));
        }
    }

    /** A line of the user's. */
    void note(Supplier<String> what) {
        if (open) {
            String text = what.get();
            add(Kind.NOTE, "NOTE", text, text);
        }
    }

    /** Why the run fails. */
    void ending(Supplier<String> what) {
        if (open) {
            add(Kind.EVENT, "FAILS", what.get(), null);
        }
    }

    void aside(String who, Supplier<String> what) {
        if (open) {
            add(Kind.STEP, who, what.get(), who);
        }
    }

    private static String withoutNumbers(String text) {
        return NUMBER.matcher(text).replaceAll("");
    }

    static String withoutHashCodes(String text) {
        return HASH_CODE.matcher(text).replaceAll(name -> name.group(1).equals("Promise") ? "a promise" : "Future");
    }

    void beforeStep(Fiber task) {
        if (open) {
            inStep = true;
            from = placeOf(task);
            marks = "";
        }
    }

    /** Says how the running step departs from the usual. */
    void markStep(String how) {
        if (inStep) {
            marks += " [" + how + "]";
        }
    }

    /** A loose end is a failure or a value that nobody has taken yet, and that may fail the run much later. */
    void afterStep(Fiber task, Supplier<String> who, boolean leavesLooseEnd) {
        if (inStep) {
            inStep = false;
            String to = placeOf(task);
            String way = (from == null ? "" : "from " + from + " ") + (to == null ? "" : "to " + to + " ");
            String state = stateOf(task);
            String name = who.get();
            add(
                    leavesLooseEnd ? Kind.CAUSE : Kind.STEP,
                    name,
                    way + state + marks,
                    name.replaceFirst("Task-\\d+", "") + way + withoutNumbers(state));
            duringStep.forEach(Runnable::run);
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
        return "waits for " + withoutHashCodes(waiter.describe());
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

    private void add(Kind kind, String who, String what, @Nullable String likeness) {
        Runnable adding = () -> lines.add(kind, clock.now(), who, what, likeness);
        if (inStep) {
            duringStep.add(adding);
        } else {
            adding.run();
        }
    }

    /** It takes no more, except for the step that is under way. */
    void end() {
        open = false;
    }

    @Override
    public String toString() {
        return lines.toString();
    }
}
