package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Stmt.Block;

/** The passes, in order. */
public final class Passes {
    private Passes() {}

    /** Turns a body whose awaits are statements into a state machine. */
    public static Machine run(Lowered lowered) {
        Frame frame = lowered.frame();
        Block step = new NestedBodies(Passes::run).run(lowered.body());
        step = new FinallyMover(frame).run(step);
        Saves saves = new Saves(frame, new Liveness(step));
        step = new Reentry(frame, saves).run(step);
        step = new FlowRules(frame).run(step);
        step = saves.addSharedExit(step);
        step = new CaptureCopies(step).run();
        return new Machine(frame, saves.fields(), step);
    }
}
