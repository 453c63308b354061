package dev.fermata.internal.io;

/** Looks for a separator in bytes that keep coming, and reads each of them once (Knuth, Morris and Pratt). */
final class SeparatorSearch {
    private final byte[] separator;

    /** For each length of a partial match, the next shorter one that holds too. */
    private final int[] fallback;

    private int scanned;
    private int matched;
    private int revision;

    SeparatorSearch(byte[] separator) {
        if (separator.length == 0) {
            throw new IllegalArgumentException("The separator must have at least one byte");
        }
        this.separator = separator.clone();
        fallback = new int[separator.length + 1];
        for (int length = 1; length < separator.length; length++) {
            fallback[length + 1] = extend(fallback[length], separator[length]);
        }
    }

    private int extend(int match, byte next) {
        while (match > 0 && separator[match] != next) {
            match = fallback[match];
        }
        return separator[match] == next ? match + 1 : 0;
    }

    /** Goes on through the input, and returns how many of its bytes are known to come before the separator. */
    int scan(InputBuffer input) {
        if (revision != input.revision()) {
            revision = input.revision();
            scanned = 0;
            matched = 0;
        }
        while (!isFound() && scanned < input.size()) {
            matched = extend(matched, input.get(scanned++));
        }
        return scanned - matched;
    }

    boolean isFound() {
        return matched == separator.length;
    }

    /** Takes the separator too, and returns the bytes before it. */
    byte[] takeWith(ReadOperation<?> read) {
        return read.take(scanned).bytes(scanned - matched);
    }
}
