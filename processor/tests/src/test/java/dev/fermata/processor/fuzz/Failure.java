package dev.fermata.processor.fuzz;

/** A program that didn't pass, and the seed that it came from. */
record Failure(long seed, Node program, Verdict verdict) {
    String describe() {
        return "Seed %d on JDK %d: %s%n%s%n%s"
                .formatted(seed, Runtime.version().feature(), verdict.kind(), verdict.detail(), program.print());
    }
}
