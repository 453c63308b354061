package dev.fermata.processor.pass;

import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gives a field to each variable that is live at an await, and tells each await what to save.
 *
 * <pre>{@code
 * int a = f(), b = g();        int a = f(), b = g();
 * suspend 1               =>   suspend 1, saving a
 * use(awaited(), a);           use(awaited(), a);
 * }</pre>
 *
 * In a long method the saves would grow as awaits times variables, so there the long-lived ones share one exit.
 */
final class Spill {
    private static final int SAVES_WITHOUT_SHARING = 200;
    private static final int SAVES_PER_UNSHARED_VARIABLE = 3;

    private final Outline outline;
    private final Liveness liveness;
    private final Map<Local, String> fieldNames = new LinkedHashMap<>();
    private final Map<String, TypeName> fieldTypes = new HashMap<>();

    private Spill(Machine machine) {
        this.outline = machine.outline();
        this.liveness = new Liveness(machine.step());
    }

    static Machine run(Machine machine) {
        Spill pass = new Spill(machine);
        Spills spills = pass.allocate();
        return new Machine(machine.outline(), spills, pass.rewrite(machine.step(), false));
    }

    private Spills allocate() {
        Map<Local, Integer> saves = new HashMap<>();
        liveness.atAwaits().values().forEach(live -> live.forEach(variable -> saves.merge(variable, 1, Integer::sum)));
        boolean shares = saves.values().stream().mapToInt(count -> count).sum() > SAVES_WITHOUT_SHARING;
        Set<Local> shared = new LinkedHashSet<>();
        for (Local variable : liveness.variables()) {
            int count = saves.getOrDefault(variable, 0);
            if (shares
                    && count > SAVES_PER_UNSHARED_VARIABLE
                    && variable.type().fitsField()
                    && !variable.isParameter()) {
                shared.add(variable);
                variable.widen();
            }
            // A parameter has its field anyway, which must let go of the argument once that is replaced.
            if (count > 0 || variable.isParameter()) {
                addField(variable);
            }
        }
        return new Spills(fieldNames, shared);
    }

    /** Variables of one name are never in scope together, so they can share a field. */
    private void addField(Local variable) {
        TypeName type = variable.type().field();
        String name = variable.name();
        if (!type.equals(fieldTypes.getOrDefault(name, type))) {
            name = outline.names().fresh(name);
        }
        fieldTypes.put(name, type);
        fieldNames.put(variable, name);
    }

    private Sequence rewrite(Sequence block, boolean inLoop) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt statement : block.statements()) {
            if (statement instanceof Stmt.Declare declaration
                    && declaration.local().isParameter()) {
                continue;
            }
            boolean repeats = inLoop || statement instanceof Stmt.Loop;
            out.add(
                    statement instanceof Stmt.Suspend await
                            ? await.saving(
                                    Objects.requireNonNull(liveness.atAwaits().get(await.number())))
                            : statement.map(inner -> rewrite(inner, repeats), code -> code));
            if (statement instanceof Stmt.Declare blank && mayBeStale(blank.local(), inLoop)) {
                out.add(Stmt.evaluate(
                        Code.assign(blank.local(), blank.local().type().zero())));
            }
        }
        return Sequence.of(out);
    }

    /** Whether a variable that should start as zero may be restored to what an earlier round or a namesake saved. */
    private boolean mayBeStale(Local variable, boolean inLoop) {
        String field = fieldNames.get(variable);
        return field != null
                && liveness.isReadWhileBlank(variable)
                && variable.type().isWritable()
                && (inLoop || Collections.frequency(fieldNames.values(), field) > 1);
    }
}
