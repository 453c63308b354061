package dev.fermata.demo.kv;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Splits a line, as typed into telnet, into words. A word may end with a part in single or double quotes. */
final class InlineCommand {
    private final String line;
    private int position;

    private InlineCommand(String line) {
        this.line = line;
    }

    static List<String> split(String line) throws ProtocolException {
        return new InlineCommand(line).words();
    }

    private List<String> words() throws ProtocolException {
        List<String> words = new ArrayList<>();
        for (; position < line.length(); position++) {
            if (!atGap()) {
                words.add(word());
            }
        }
        return words;
    }

    private String word() throws ProtocolException {
        StringBuilder word = new StringBuilder();
        while (!atGap()) {
            char c = next();
            if (c == '"' || c == '\'') {
                appendQuoted(word, c);
            } else {
                word.append(c);
            }
        }
        return word.toString();
    }

    private void appendQuoted(StringBuilder word, char quote) throws ProtocolException {
        for (char c = next(); c != quote; c = next()) {
            // Within single quotes, the only escape is that of the quote itself.
            boolean escapes = c == '\\' && (quote == '"' || line.startsWith("'", position));
            word.append(escapes ? unescape(next()) : c);
        }
        if (!atGap()) {
            throw new ProtocolException("unbalanced quotes: a closing quote must end its word");
        }
    }

    private char unescape(char c) {
        if (c == 'x' && isHexDigit(position) && isHexDigit(position + 1)) {
            position += 2;
            return (char) HexFormat.fromHexDigits(line, position - 2, position);
        }
        return switch (c) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'a' -> '\007';
            default -> c;
        };
    }

    private boolean isHexDigit(int index) {
        return index < line.length() && HexFormat.isHexDigit(line.charAt(index));
    }

    private boolean atGap() {
        return position == line.length() || " \t\r".indexOf(line.charAt(position)) >= 0;
    }

    private char next() throws ProtocolException {
        if (position == line.length()) {
            throw new ProtocolException("unbalanced quotes: the line ends inside them");
        }
        return line.charAt(position++);
    }
}
