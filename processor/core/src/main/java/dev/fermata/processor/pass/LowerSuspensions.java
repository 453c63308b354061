package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lowers each suspension to Java.
 *
 * <pre>{@code
 * suspend 2 on x, saving b   =>   guard 0 { state.start(x); }
 *                                 if (state.suspendsAt(2)) { state.b = b; return state.suspended(); }
 * }</pre>
 */
final class LowerSuspensions {
    private final Outline outline;
    private final Spills spills;
    private final Target sharedExit;
    private final Map<Local, BitSet> awaitsByVariable = new HashMap<>();
    private int lastAwait;

    private LowerSuspensions(Machine machine) {
        this.outline = machine.outline();
        this.spills = machine.spills();
        this.sharedExit = Target.generated(outline.names(), "body");
    }

    static Machine run(Machine machine) {
        LowerSuspensions pass = new LowerSuspensions(machine);
        return machine.withStep(pass.withSharedExit(pass.rewrite(machine.step())));
    }

    private Sequence rewrite(Sequence block) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt statement : block.statements()) {
            if (statement instanceof Stmt.Suspend await) {
                out.add(new Stmt.Comment("// " + await.note(), false));
                out.add(new Stmt.Guard(0, Stmt.evaluate(await.start())));
                out.add(lower(await));
            } else {
                out.add(statement.map(this::rewrite, code -> code));
            }
        }
        return Sequence.of(out);
    }

    private Stmt lower(Stmt.Suspend await) {
        if (await.number() != ++lastAwait) {
            throw new IllegalStateException("awaits are out of order");
        }
        List<Stmt> statements = new ArrayList<>();
        Stmt exit = leave();
        for (Local variable : await.saved()) {
            if (spills.shared().contains(variable)) {
                awaitsByVariable.computeIfAbsent(variable, key -> new BitSet()).set(await.number());
                exit = new Stmt.Break(sharedExit, Marks.NO_LINE);
            } else {
                statements.add(save(variable));
            }
        }
        return new Stmt.If(
                outline.call(MachineMethod.SUSPENDS_AT, await.number()),
                Sequence.of(statements).then(exit),
                Sequence.EMPTY);
    }

    /** Puts all that follows the restoring block into one that a suspension leaves, and the saves behind it. */
    private Sequence withSharedExit(Sequence step) {
        if (spills.shared().isEmpty()) {
            return step;
        }
        List<Stmt> all = step.statements();
        int restores = spills.shared().size();
        List<Stmt> statements = new ArrayList<>(all.subList(0, restores));
        statements.add(new Stmt.Labelled(sharedExit, Sequence.of(all.subList(restores, all.size()))));
        for (Local variable : spills.shared()) {
            boolean holdsNothing = variable.type().field().isPrimitive();
            statements.add(holdsNothing ? save(variable) : new Stmt.If(isLive(variable), save(variable)));
        }
        return Sequence.of(statements).then(leave());
    }

    private Code isLive(Local variable) {
        BitSet awaits = Objects.requireNonNull(awaitsByVariable.get(variable));
        List<Code> ranges = new ArrayList<>();
        for (int first = awaits.nextSetBit(0); first >= 0; first = awaits.nextSetBit(awaits.nextClearBit(first))) {
            int last = awaits.nextClearBit(first) - 1;
            ranges.add(Code.of(
                    ranges.isEmpty() ? "!" : " || !", outline.reaches(first - 1), " && ", outline.reaches(last)));
        }
        return Code.of(ranges.toArray());
    }

    private Stmt leave() {
        return new Stmt.Return(outline.infersResult() ? null : outline.call(MachineMethod.SUSPENDED), Marks.NO_LINE);
    }

    private Stmt save(Local variable) {
        return Stmt.evaluate(spills.field(outline, variable), " = ", new Part.Name(variable));
    }
}
