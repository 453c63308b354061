package dev.fermata.demo.raft;

/** A command of one word, and the term of the leader that took it. Its text is {@code tea@2}. */
record Entry(String command, int term) {
    static Entry parse(String text) {
        int at = text.lastIndexOf('@');
        return new Entry(text.substring(0, at), Integer.parseInt(text.substring(at + 1)));
    }

    @Override
    public String toString() {
        return command + "@" + term;
    }
}
