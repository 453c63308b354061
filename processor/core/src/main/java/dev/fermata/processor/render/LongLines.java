package dev.fermata.processor.render;

import java.util.BitSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Breaks the lines of a readable source that rewriting has made too long. Only white space changes. */
public final class LongLines {
    private static final int COLUMNS = 120;
    private static final int TAB_COLUMNS = 4;

    /** A break that leaves less than this on its line gains too little. */
    private static final int SHORTEST_START = 16;

    private static final Pattern LITERAL_OR_COMMENT = Pattern.compile(
            "\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'|//[^\\n]*+|/\\*.*?\\*/",
            Pattern.DOTALL);

    /** An escape for a character that begins or ends a literal or a comment. */
    private static final Pattern HIDDEN_DELIMITER =
            Pattern.compile("\\\\u+00(?:0[ad]|2[27af]|5c)", Pattern.CASE_INSENSITIVE);

    /** Where a line may break, best first. */
    private static final Pattern[] BREAKS = {
        Pattern.compile("(?<=[;{]) | (?=//)"),
        Pattern.compile(" (?=[?:] |&& |\\|\\| |throws |extends )|(?<=,) |(?<=->) "),
        Pattern.compile("(?<=\\))(?=\\.\\w)| (?=\\+ )"),
        Pattern.compile("(?<= =) |(?<=\\()(?!\\))"),
        Pattern.compile(" ")
    };

    private final String text;
    private final String continuation;
    private final BitSet unbreakable = new BitSet();
    private final BitSet lineComments = new BitSet();
    private final StringBuilder out = new StringBuilder();

    private LongLines(String text, String indentUnit) {
        this.text = text;
        this.continuation = indentUnit.repeat(2);
        Matcher token = LITERAL_OR_COMMENT.matcher(text);
        while (token.find()) {
            unbreakable.set(token.start() + 1, token.end());
            lineComments.set(token.start(), text.startsWith("//", token.start()));
        }
    }

    /** Lines that the original has too stay as they are. */
    public static String wrapped(String text, String original) {
        if (text.lines().allMatch(line -> columns(line) <= COLUMNS)
                || HIDDEN_DELIMITER.matcher(text).find()) {
            return text;
        }
        LongLines wrapping = new LongLines(text, Renderer.indentUnitOf(original));
        Set<String> usersLines = original.lines().collect(Collectors.toSet());
        int start = 0;
        for (String line : text.split("(?<=\n)", -1)) {
            int end = start + line.stripTrailing().length();
            if (columns(line.stripTrailing()) <= COLUMNS || usersLines.contains(line.replace("\n", ""))) {
                wrapping.out.append(line);
            } else {
                wrapping.wrap(start, end);
                wrapping.out.append(text, end, start + line.length());
            }
            start += line.length();
        }
        return wrapping.out.toString();
    }

    private static int columns(String line) {
        return line.length()
                + (TAB_COLUMNS - 1) * (int) line.chars().filter(c -> c == '\t').count();
    }

    private void wrap(int lineStart, int end) {
        int start = lineStart;
        while (text.charAt(start) == ' ' || text.charAt(start) == '\t') {
            start++;
        }
        String indentation = text.substring(lineStart, start);
        String prefix = indentation;
        boolean inComment = false;
        while (columns(prefix) + end - start > COLUMNS) {
            inComment |= lineComments.get(start);
            int limit = start + COLUMNS - columns(prefix);
            int at = inComment ? text.lastIndexOf(' ', limit) : bestBreak(start, limit, end);
            if (at < start + (inComment ? SHORTEST_START : 1)) {
                break;
            }
            out.append(prefix).append(text, start, at).append('\n');
            prefix = indentation + (inComment ? "// " : continuation);
            start = text.charAt(at) == ' ' ? at + 1 : at;
        }
        out.append(prefix).append(text, start, end);
    }

    /** The last break of the best kind among those inside the fewest brackets, or -1. */
    private int bestBreak(int start, int limit, int end) {
        int best = -1;
        int bestCost = Integer.MAX_VALUE;
        int[] depths = depths(start, Math.max(start, limit));
        for (int kind = 0; kind < BREAKS.length && limit > start; kind++) {
            Matcher place = BREAKS[kind]
                    .matcher(text)
                    .region(start, Math.min(limit + 1, end))
                    .useTransparentBounds(true);
            while (place.find()) {
                int at = place.start();
                if (at > start && at <= limit && !unbreakable.get(at)) {
                    boolean isPoor = kind == BREAKS.length - 1 || at - start < SHORTEST_START;
                    int cost = (depths[at - start] + (isPoor ? COLUMNS : 0)) * BREAKS.length + kind;
                    best = cost <= bestCost ? at : best;
                    bestCost = Math.min(cost, bestCost);
                }
            }
        }
        return best;
    }

    private int[] depths(int start, int limit) {
        int[] depths = new int[limit - start + 1];
        for (int at = start; at < limit; at++) {
            char c = unbreakable.get(at) ? ' ' : text.charAt(at);
            boolean opensTypes = c == '<' && at > 0 && text.charAt(at - 1) != ' ';
            boolean closesTypes = c == '>' && at > 0 && " -".indexOf(text.charAt(at - 1)) < 0;
            depths[at - start + 1] =
                    depths[at - start] + (c == '(' || opensTypes ? 1 : c == ')' || closesTypes ? -1 : 0);
        }
        return depths;
    }
}
