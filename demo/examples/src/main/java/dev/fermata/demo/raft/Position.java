package dev.fermata.demo.raft;

/** The end of a log's first {@code length} entries, and the last one's term. Its text is {@code 5@2}. */
record Position(int length, int term) {
    Position {
        if (length < 0) {
            throw new IllegalArgumentException("A negative length: " + length);
        }
    }

    static Position parse(String text) {
        int at = text.indexOf('@');
        return new Position(Integer.parseInt(text.substring(0, at)), Integer.parseInt(text.substring(at + 1)));
    }

    boolean isBehind(Position other) {
        return term != other.term ? term < other.term : length < other.length;
    }

    @Override
    public String toString() {
        return length + "@" + term;
    }
}
