package dev.fermata.internal.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a story. A long one is folded: it has its end and, of the lines that are alike, the last two. So a heartbeat
 * can't push out the one vote that matters.
 */
final class StoryLines {
    private static final int LONGEST_WHOLE = 30;
    private static final int ENDING = 10;
    private static final int ALIKE = 2;

    /** A shorter gap isn't worth a line of its own. */
    private static final int GAP_TO_TELL = 10;

    /** Nor is one under this share of the run, or every other line of a long story would be a gap. */
    private static final int GAP_PERCENT_TO_TELL = 10;

    /** Each kind keeps its latest sorts of line, whatever the others do. */
    enum Kind {
        STEP(15),
        /** A step that has left a failure behind. */
        CAUSE(5),
        MESSAGE(15),
        NOTE(30),
        FAULT(5),
        PAUSE(8),
        EVENT(20);

        final int sorts;

        Kind(int sorts) {
            this.sorts = sorts;
        }
    }

    private record Line(long number, Kind kind, long nanos, String who, String what) {}

    private final Deque<Line> last = new ArrayDeque<>();
    private final Map<Kind, Map<Object, Deque<Line>>> byLikeness = new EnumMap<>(Kind.class);
    private long count;

    /** Lines with the same likeness are alike, and one with none is like no other. */
    void add(Kind kind, long nanos, String who, String what, @Nullable String likeness) {
        Line line = new Line(count++, kind, nanos, who, what);
        append(line, last, LONGEST_WHOLE);
        Map<Object, Deque<Line>> sorts = byLikeness.computeIfAbsent(kind, key -> new LinkedHashMap<>(16, 0.75f, true));
        append(line, sorts.computeIfAbsent(likeness == null ? line : likeness, key -> new ArrayDeque<>()), ALIKE);
        if (sorts.size() > kind.sorts) {
            sorts.remove(sorts.keySet().iterator().next());
        }
    }

    private static void append(Line line, Deque<Line> lines, int most) {
        lines.add(line);
        if (lines.size() > most) {
            lines.remove();
        }
    }

    private SortedMap<Long, Line> shown() {
        SortedMap<Long, Line> shown = new TreeMap<>();
        last.stream()
                .skip(count > LONGEST_WHOLE ? LONGEST_WHOLE - ENDING : 0)
                .forEach(line -> shown.put(line.number, line));
        byLikeness
                .values()
                .forEach(sorts -> sorts.values().forEach(alike -> alike.forEach(line -> shown.put(line.number, line))));
        return shown;
    }

    @Override
    public String toString() {
        SortedMap<Long, Line> shown = shown();
        int width = shown.values().stream()
                .mapToInt(line -> line.who.length())
                .max()
                .orElse(1);
        StringBuilder text = new StringBuilder();
        long next = 0;
        for (Line line : shown.values()) {
            if (line.number - next >= Math.max(GAP_TO_TELL, count * GAP_PERCENT_TO_TELL / 100)) {
                text.append("  ... ").append(line.number - next).append(" more\n");
            }
            next = line.number + 1;
            boolean isFault = line.kind == Kind.FAULT || line.kind == Kind.PAUSE || line.kind == Kind.EVENT;
            text.append(String.format(
                    Locale.ROOT,
                    "%s %9.3f s  %-" + width + "s  %s\n",
                    isFault ? "!" : " ",
                    line.nanos / 1e9,
                    line.who,
                    line.what));
        }
        if (shown.size() < count) {
            text.append("  (").append(count - shown.size()).append(" lines that repeat, or are old, are left out.)\n");
        }
        return text.toString();
    }
}
