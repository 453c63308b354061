package dev.fermata.internal.simulation.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Shows a message in a story. */
final class Excerpts {
    private static final int LONGEST_TEXT = 80;
    private static final int LONGEST_BINARY = 16;

    private Excerpts() {}

    static String of(byte[] bytes) {
        String text = new String(bytes, 0, Math.min(bytes.length, LONGEST_TEXT), UTF_8)
                .replace("\r", "\\r")
                .replace("\n", "\\n");
        boolean isText = text.chars().noneMatch(Character::isISOControl);
        int shown = Math.min(bytes.length, isText ? LONGEST_TEXT : LONGEST_BINARY);
        return (isText ? '"' + text + '"' : HexFormat.ofDelimiter(" ").formatHex(bytes, 0, shown))
                + (shown < bytes.length ? " and " + (bytes.length - shown) + " more bytes" : "");
    }
}
