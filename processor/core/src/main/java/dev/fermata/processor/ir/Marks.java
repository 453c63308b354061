package dev.fermata.processor.ir;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Notes that travel inside generated text, since JavaPoet keeps no map from its output to its input. A mark says
 * which of the user's lines the following text belongs to, or stands for a character that JavaPoet must not see.
 */
public final class Marks {
    /** Text that starts no line of its own in the class file, so that a debugger doesn't stop in it. */
    public static final int NO_LINE = -1;

    /** As {@link #NO_LINE}, for a test in front of the user's code. That code's line starts after it. */
    public static final int SKIPPING = -2;

    /**
     * As {@link #SKIPPING}, where control can arrive from elsewhere than the text before. A debugger would show that text's
     * line, so {@link #settleJoins} gives it another.
     */
    public static final int JOIN = -3;

    private static final char START = '\uE000';
    private static final char END = ';';
    private static final char LINE = 'L';
    private static final char CHARACTER = 'C';

    /** Changes nothing, but ends a line's indentation. */
    public static final String ANCHOR = START + "A0" + END;

    private static final Pattern LINE_MARK = Pattern.compile("" + START + LINE + "(-?\\d+)" + END);

    private Marks() {}

    public static String line(int line) {
        return "" + START + LINE + line + END;
    }

    /** Hides the character from JavaPoet, which would indent after anything that Unicode calls a line break. */
    public static String hidden(char c) {
        return "" + START + CHARACTER + (int) c + END;
    }

    /** Appends a character of the user's that doesn't end a Java line. */
    public static void append(StringBuilder out, char c) {
        switch (c) {
            case START, '\u000B', '\f', '\u0085', '\u2028', '\u2029' -> out.append(hidden(c));
            default -> out.append(c);
        }
    }

    /** The first line that the text names, or {@link #NO_LINE}. */
    static int firstLine(String marked) {
        int at = marked.indexOf("" + START + LINE);
        return at < 0 ? NO_LINE : Integer.parseInt(marked, at + 2, marked.indexOf(END, at), 10);
    }

    /** The user's lines that the text names. */
    static IntStream lines(String marked) {
        return LINE_MARK.matcher(marked).results().mapToInt(Marks::lineOf).filter(line -> line > 0);
    }

    private static int lineOf(MatchResult mark) {
        return Integer.parseInt(mark.group(1));
    }

    /** Puts each join on the idle line, unless one line goes on across it: a second start would double its breakpoint. */
    public static String settleJoins(String marked, int idleLine) {
        String join = line(JOIN);
        StringBuilder out = new StringBuilder();
        int at = 0;
        int before = NO_LINE;
        for (int mark = marked.indexOf(join); mark >= 0; mark = marked.indexOf(join, at)) {
            String passed = marked.substring(at, mark);
            before = lines(passed).reduce(before, (earlier, later) -> later);
            at = mark + join.length();
            out.append(passed).append(line(nextLine(marked, at) == before ? NO_LINE : idleLine));
        }
        return out.append(marked, at, marked.length()).toString();
    }

    private static int nextLine(String marked, int from) {
        Matcher mark = LINE_MARK.matcher(marked).region(from, marked.length());
        while (mark.find()) {
            if (lineOf(mark) > 0) {
                return lineOf(mark);
            }
        }
        return NO_LINE;
    }

    /** The white space that starts the last line of the text. */
    public static String lastIndentation(StringBuilder marked) {
        String line = resolve(marked.substring(marked.lastIndexOf("\n") + 1)).text();
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    /** Takes the marks out. */
    public static MappedText resolve(String marked) {
        StringBuilder text = new StringBuilder(marked.length());
        NavigableMap<Integer, Integer> lines = new TreeMap<>();
        int at = 0;
        for (int mark = marked.indexOf(START); mark >= 0; mark = marked.indexOf(START, at)) {
            text.append(marked, at, mark);
            at = marked.indexOf(END, mark) + 1;
            int number = Integer.parseInt(marked, mark + 2, at - 1, 10);
            if (marked.charAt(mark + 1) == LINE) {
                lines.put(text.length(), number);
            } else if (marked.charAt(mark + 1) == CHARACTER) {
                text.append((char) number);
            }
        }
        return new MappedText(text.append(marked, at, marked.length()).toString(), lines);
    }
}
