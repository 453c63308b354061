package dev.fermata;

/** A lambda that gives no value and may throw. */
@FunctionalInterface
public interface Block {
    /** Runs the block. */
    void run() throws Exception;
}
