package dev.fermata.processor.pass;

import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Block;
import dev.fermata.processor.ir.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Decides how the live variables get into the frame and back. Normally each await saves its own. In a long method that
 * would grow as awaits times variables, so there the long-lived ones are declared at the top and saved at one shared
 * exit.
 */
final class Saves {
    private static final int SAVES_WITHOUT_SHARING = 200;
    private static final int SAVES_PER_UNSHARED_VARIABLE = 3;

    private final Frame frame;
    private final Liveness liveness;
    private final Map<Local, BitSet> awaitsByVariable = new LinkedHashMap<>();
    private final Map<String, TypeName> fields = new LinkedHashMap<>();
    private final Map<Local, String> fieldNames = new LinkedHashMap<>();
    private final Set<Local> shared = new LinkedHashSet<>();
    private final Target sharedExit;

    Saves(Frame frame, Liveness liveness) {
        this.frame = frame;
        this.liveness = liveness;
        this.sharedExit = Target.generated(frame.names(), "body");
        liveness.atAwaits()
                .forEach((await, live) -> live.forEach(variable -> awaitsByVariable
                        .computeIfAbsent(variable, key -> new BitSet())
                        .set(await)));
        boolean shares =
                awaitsByVariable.values().stream().mapToInt(BitSet::cardinality).sum() > SAVES_WITHOUT_SHARING;
        awaitsByVariable.forEach((variable, awaits) -> {
            if (shares
                    && awaits.cardinality() > SAVES_PER_UNSHARED_VARIABLE
                    && variable.type().fitsField()) {
                shared.add(variable);
                variable.widen();
            }
            addField(variable);
        });
    }

    /** Variables of one name are never in scope together, so they can share a field. */
    private void addField(Local variable) {
        TypeName type = variable.type().field();
        String name = variable.name();
        if (!type.equals(fields.getOrDefault(name, type))) {
            name = frame.names().fresh(name);
        }
        fields.put(name, type);
        fieldNames.put(variable, name);
    }

    Map<String, TypeName> fields() {
        return fields;
    }

    List<Local> at(Stmt.Suspend await) {
        return Objects.requireNonNull(liveness.atAwaits().get(await.number()));
    }

    boolean isShared(Local variable) {
        return shared.contains(variable);
    }

    /** A restored variable may hold what an earlier round saved, so a blank one has to be cleared. */
    boolean needsClearing(Local variable) {
        return fieldNames.containsKey(variable) && liveness.isReadWhileBlank(variable);
    }

    /** What the variable holds when a step begins. */
    Code restored(Local variable) {
        if (!fieldNames.containsKey(variable)) {
            return Code.of(variable.type().zero());
        }
        return variable.type().fitsField() ? field(variable) : frame.call("cast", field(variable));
    }

    /** The given value or, in a step that resumes, the saved one, with the type of the given one. */
    Code restoredOr(Local variable, Code value) {
        return fieldNames.containsKey(variable) ? frame.call("restored", value, ", ", field(variable)) : value;
    }

    /** What a step does when this await suspends. */
    Block suspension(Stmt.Suspend await) {
        List<Stmt> statements = new ArrayList<>();
        at(await).stream().filter(variable -> !isShared(variable)).forEach(variable -> statements.add(save(variable)));
        statements.add(
                at(await).stream().anyMatch(this::isShared) ? new Stmt.Break(sharedExit, Marks.NO_LINE) : leave());
        return Block.of(statements);
    }

    Block addSharedExit(Block step) {
        if (shared.isEmpty()) {
            return step;
        }
        List<Stmt> statements = new ArrayList<>();
        shared.forEach(variable -> statements.add(new Stmt.Declare(variable, restored(variable))));
        statements.add(new Stmt.Labelled(sharedExit, step));
        for (Local variable : shared) {
            boolean holdsNothing = variable.type().field().isPrimitive();
            statements.add(holdsNothing ? save(variable) : new Stmt.If(isLive(variable), save(variable)));
        }
        statements.add(leave());
        return Block.of(statements);
    }

    private Code isLive(Local variable) {
        BitSet awaits = Objects.requireNonNull(awaitsByVariable.get(variable));
        StringJoiner ranges = new StringJoiner(" || ");
        for (int first = awaits.nextSetBit(0); first >= 0; first = awaits.nextSetBit(awaits.nextClearBit(first))) {
            String reaches = frame.variable() + ".reaches(";
            ranges.add("!" + reaches + (first - 1) + ") && " + reaches + (awaits.nextClearBit(first) - 1) + ")");
        }
        return Code.of(ranges);
    }

    private Stmt leave() {
        return new Stmt.Return(frame.infersResult() ? null : frame.call("suspended"), Marks.NO_LINE);
    }

    private Stmt save(Local variable) {
        return Stmt.evaluate(field(variable), " = ", new Part.Name(variable));
    }

    private Code field(Local variable) {
        return Code.of(frame.variable(), ".", Objects.requireNonNull(fieldNames.get(variable)));
    }
}
