package dev.fermata.processor.translate;

/** Says why a shape can't be rewritten exactly, and what to write instead. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;

    Refusal(int line, String message) {
        super(message);
        this.line = line;
    }

    public int line() {
        return line;
    }
}
