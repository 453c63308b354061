package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.List;

/**
 * Satisfies javac's flow analysis. Java lets a loop's update follow a body that never ends normally, but not once it
 * has moved into that body; guards hide that the step's end is never reached; and a generated variable without a value
 * has to be given its zero.
 *
 * <pre>{@code
 * int exit; return a; b;   =>   int exit = 0; if (true) return a; b; throw state.unreachable();
 * }</pre>
 */
final class FixFlowAnalysis {
    private FixFlowAnalysis() {}

    static Machine run(Machine machine) {
        Sequence mended = mend(machine.step());
        return machine.withStep(
                Reachability.completes(mended)
                        ? mended.then(Stmt.raise(machine.outline().call(MachineMethod.UNREACHABLE)))
                        : mended);
    }

    private static Stmt withZero(Stmt statement) {
        return statement instanceof Stmt.Declare blank
                        && blank.value() == null
                        && !blank.local().isAsWritten()
                ? new Stmt.Declare(blank.local(), Code.of(blank.local().type().zero()))
                : statement;
    }

    private static Sequence mend(Sequence block) {
        int last = Reachability.lastStatement(block);
        List<Stmt> out = new ArrayList<>();
        for (Stmt original : block.statements()) {
            Stmt statement = withZero(original).map(FixFlowAnalysis::mend, code -> code);
            boolean hidesNext = out.size() < last && !Reachability.completes(statement);
            out.add(hidesNext ? new Stmt.If(Code.of("true"), statement) : statement);
        }
        return Sequence.of(out);
    }
}
