package dev.fermata.processor.translate;

import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes text from the user's file, with {@link Marks} for its lines. */
public final class Texts {
    private static final Pattern COMMENT = Pattern.compile("//[^\\r\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);

    /**
     * It ends after a whole word if it can, and at a backslash, since javac reads a Unicode escape before it looks for a
     * comment's end.
     */
    private static final Pattern EXCERPT =
            Pattern.compile("[^\\r\\n\\\\]{1,60}(?!\\p{javaJavaIdentifierPart})|[^\\r\\n\\\\]{1,60}");

    private Texts() {}

    static String marked(SourceFile file, Tree tree) {
        return marked(file, file.start(tree), file.end(tree), file.start(tree));
    }

    /** The text, with its later lines indented relative to the line of {@code origin}. */
    static String marked(SourceFile file, int from, int to, int origin) {
        return marked(file, from, to, "\n", file.indentationAt(origin));
    }

    /** The text with no change to its indentation, which has a meaning in a text block. */
    public static String unmoved(SourceFile file, int from, int to) {
        return marked(file, from, to, Marks.hidden('\n'), "");
    }

    private static String marked(SourceFile file, int from, int to, String lineBreak, String indentation) {
        String text = file.text();
        int line = file.line(from);
        StringBuilder out = new StringBuilder(Marks.line(line));
        int at = from;
        while (at < to) {
            char c = text.charAt(at++);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", at))) {
                out.append(lineBreak);
                line++;
                for (int i = 0; i < indentation.length() && at < to && text.charAt(at) == indentation.charAt(i); i++) {
                    at++;
                }
                if (at == to || (text.charAt(at) != '\n' && text.charAt(at) != '\r')) {
                    out.append(Marks.line(line));
                }
            } else if (c != '\r') {
                Marks.append(out, c);
            }
        }
        return out.toString();
    }

    /** The beginning of the tree's text, on one line and safe in a comment. */
    static String excerpt(SourceFile file, Tree tree) {
        Matcher words = EXCERPT.matcher(file.text()).region(file.start(tree), file.end(tree));
        StringBuilder out = new StringBuilder();
        int end = words.lookingAt() ? words.end() : file.start(tree);
        for (char c : file.text().substring(file.start(tree), end).toCharArray()) {
            Marks.append(out, c);
        }
        return end < file.end(tree) ? out + " ..." : out.toString();
    }

    /** The comments and empty lines between two statements. */
    static List<Stmt> comments(SourceFile file, int from, int to, boolean afterStatement, boolean beforeStatement) {
        List<Stmt> found = new ArrayList<>();
        if (from >= to) {
            return found;
        }
        Matcher comment = COMMENT.matcher(file.text()).region(from, to);
        int lastLine = file.line(from);
        while (comment.find()) {
            // javac reads a Unicode escape before it looks for the comment's end.
            if (comment.group().contains("\\u")) {
                break;
            }
            int line = file.line(comment.start());
            boolean follows = afterStatement || !found.isEmpty();
            if (follows && line > lastLine + 1) {
                found.add(new Stmt.Comment("", false));
            }
            boolean trailing = afterStatement && found.isEmpty() && line == lastLine;
            found.add(new Stmt.Comment(marked(file, comment.start(), comment.end(), comment.start()), trailing));
            lastLine = file.line(comment.end());
        }
        if (beforeStatement && (afterStatement || !found.isEmpty()) && file.line(to) > lastLine + 1) {
            found.add(new Stmt.Comment("", false));
        }
        return found;
    }
}
