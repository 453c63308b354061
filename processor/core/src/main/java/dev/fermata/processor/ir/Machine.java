package dev.fermata.processor.ir;

import dev.fermata.processor.ir.Stmt.Block;

/** A state machine, as each pass takes and gives it: the fields that save its variables, and its step. */
public record Machine(Frame frame, Spills spills, Block step) {
    /** One that no pass has worked on: its awaits are statements, and nothing is saved yet. */
    public Machine(Frame frame, Block step) {
        this(frame, Spills.NONE, step);
    }

    public Machine withStep(Block changed) {
        return new Machine(frame, spills, changed);
    }
}
