package dev.fermata.processor.fuzz;

/** What comparing the two builds of a program showed. */
record Verdict(Kind kind, String detail) {
    enum Kind {
        SAME,
        /** Plain javac refused or miscompiled it, so it shows nothing about the processor. */
        REJECTED,
        DOES_NOT_COMPILE,
        NEW_WARNING,
        DOES_NOT_RUN,
        DIFFERENT_TRACE
    }

    boolean isFault() {
        return kind != Kind.SAME && kind != Kind.REJECTED;
    }

    /** Equal for faults that look alike, whatever their names and lines. */
    String signature() {
        String firstLine = detail.lines().findFirst().orElse("");
        return kind == Kind.DIFFERENT_TRACE ? kind.name() : kind + firstLine.replaceAll("variable \\S+|\\d+", "");
    }
}
