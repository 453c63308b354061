package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Lowers each suspension to Java. A field whose variable is dead gets zero.
 *
 * <pre>{@code
 * suspend 2 on x, saving b   =>   if (machine.suspendsOn(x, 2)) return machine.save(null, b);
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
                out.add(lower(await));
                out.add(new Stmt.Comment("// line " + await.line(), true));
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
        Code starts = Code.at(await.line(), outline.call("suspendsOn", await.operand(), ", ", await.number()));
        if (spills.savesByCall() && !await.saved().isEmpty()) {
            return new Stmt.If(starts, new Stmt.Return(outline.call("save", arguments(await)), Marks.NO_LINE));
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
        return new Stmt.If(starts, Sequence.of(statements).then(exit), Sequence.EMPTY);
    }

    private Code arguments(Stmt.Suspend await) {
        Map<String, Object> byField = new LinkedHashMap<>();
        spills.fields()
                .forEach((name, type) -> byField.put(name, VarType.of(type).zeroArgument()));
        await.saved().forEach(variable -> byField.put(spills.fieldNames().get(variable), new Part.Name(variable)));
        return byField.values().stream()
                .map(Code::of)
                .reduce((left, right) -> Code.of(left, ", ", right))
                .orElseThrow();
    }

    /** Puts all that follows the restoring block into one that a suspension leaves, and the saves behind it. */
    private Sequence withSharedExit(Sequence step) {
        if (spills.shared().isEmpty()) {
            return step;
        }
        List<Stmt> all = step.statements();
        int restores = spills.hoisted().size();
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
        StringJoiner ranges = new StringJoiner(" || ");
        for (int first = awaits.nextSetBit(0); first >= 0; first = awaits.nextSetBit(awaits.nextClearBit(first))) {
            String reaches = outline.variable() + ".reaches(";
            ranges.add("!" + reaches + (first - 1) + ") && " + reaches + (awaits.nextClearBit(first) - 1) + ")");
        }
        return Code.of(ranges);
    }

    private Stmt leave() {
        return new Stmt.Return(outline.infersResult() ? null : outline.call("suspended"), Marks.NO_LINE);
    }

    private Stmt save(Local variable) {
        return Stmt.evaluate(spills.field(outline, variable), " = ", new Part.Name(variable));
    }
}
