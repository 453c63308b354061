package dev.fermata.processor.ir;

import dev.fermata.processor.ir.Stmt.Sequence;

/** A state machine, as each pass takes and gives it: the fields that save its variables, and its step. */
public record Machine(Outline outline, Spills spills, Sequence step) {
    /** One that no pass has worked on: its awaits are statements, and nothing is saved yet. */
    public Machine(Outline outline, Sequence step) {
        this(outline, Spills.NONE, step);
    }

    public Machine withStep(Sequence changed) {
        return new Machine(outline, spills, changed);
    }
}
