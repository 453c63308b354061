package dev.fermata.processor.javac;

import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.util.Position;
import dev.fermata.processor.ir.Marks;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A file's line map, extended to generated code. That code is parsed at offsets past the end of the file, because
 * javac's inference can hang if two trees share a position.
 */
final class GeneratedLines implements Position.LineMap {
    private final Position.LineMap original;
    private final int fileLength;
    private final boolean needsEveryLine;
    private final NavigableMap<Integer, Integer> lines = new TreeMap<>();
    private final SuspensionExits exits = new SuspensionExits();
    private int end;

    /** With {@code -Xjcov}, javac records the range of every statement, and crashes on one that has no line. */
    GeneratedLines(CharSequence source, boolean needsEveryLine) {
        this.needsEveryLine = needsEveryLine;
        this.original = Position.makeLineMap(source.toString().toCharArray(), source.length(), false);
        this.fileLength = source.length();
        this.end = fileLength + 1;
    }

    /** The first offset that nothing uses yet. */
    int end() {
        return end;
    }

    void add(int start, int length, Map<Integer, Integer> linesByOffset) {
        linesByOffset.forEach((offset, line) -> lines.put(start + offset, line));
        end = start + length;
    }

    /** Whether javac is to be told of no stretch without a line. */
    boolean needsEveryLine() {
        return needsEveryLine;
    }

    /** Notes a member whose text has been added and parsed. */
    void noteParsed(JCTree member) {
        exits.addAllIn(member);
    }

    boolean isGenerated(long position) {
        return position > fileLength;
    }

    /** As {@link #getLineNumber(int)}, but never {@link Marks#NO_LINE}. */
    int nearestLine(int position) {
        if (!isGenerated(position)) {
            return original.getLineNumber(position);
        }
        return lines.headMap(position, true).descendingMap().values().stream()
                .filter(line -> line > 0)
                .findFirst()
                .orElse(1);
    }

    /** javac leaves a negative line out of the class file. */
    @Override
    public int getLineNumber(int position) {
        if (needsEveryLine) {
            return nearestLine(position);
        } else if (exits.isInCopy(position)) {
            return Marks.NO_LINE;
        }
        Map.Entry<Integer, Integer> stretch = lines.floorEntry(position);
        return stretch == null ? original.getLineNumber(Math.min(position, fileLength)) : stretch.getValue();
    }

    @Override
    public long getLineNumber(long position) {
        return nearestLine((int) position);
    }

    @Override
    public int getColumnNumber(int position) {
        return isGenerated(position) ? 1 : original.getColumnNumber(position);
    }

    @Override
    public long getColumnNumber(long position) {
        return getColumnNumber((int) position);
    }

    @Override
    public int getStartPosition(int line) {
        return original.getStartPosition(line);
    }

    @Override
    public long getStartPosition(long line) {
        return original.getStartPosition(line);
    }

    @Override
    public int getPosition(int line, int column) {
        return original.getPosition(line, column);
    }

    @Override
    public long getPosition(long line, long column) {
        return original.getPosition(line, column);
    }
}
