package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Machine;
import java.util.List;
import java.util.function.UnaryOperator;

/** The passes, in order. Each is a function from one tree to the next. */
public final class Passes {
    private static final List<UnaryOperator<Machine>> ALL = List.of(
            machine -> NestedBodies.run(machine, Passes::run),
            LowerFinally::run,
            Spill::run,
            Guards::run,
            Hoist::run,
            FixFlowAnalysis::run,
            LowerSuspensions::run,
            CopyCaptures::run);

    private Passes() {}

    /** Turns a body whose awaits are statements into a state machine. */
    public static Machine run(Lowered lowered) {
        Machine machine = new Machine(lowered.outline(), lowered.body());
        for (UnaryOperator<Machine> pass : ALL) {
            machine = pass.apply(machine);
        }
        return machine;
    }
}
