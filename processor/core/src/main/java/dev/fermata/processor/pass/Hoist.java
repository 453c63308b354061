package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Gathers the declarations of the variables that share an exit at the top of the step, where that exit can see them.
 *
 * <pre>{@code
 * try {                              int a = state.a;
 *   int a = state.a;            =>   try {
 *   guard 0 { a = f(); }               guard 0 { a = f(); }
 * }                                  }
 * }</pre>
 */
final class Hoist {
    private Hoist() {}

    static Machine run(Machine machine) {
        Set<Local> hoisted = machine.spills().shared();
        List<Stmt> statements = new ArrayList<>();
        for (Local variable : hoisted) {
            statements.add(new Stmt.Declare(variable, machine.spills().restored(machine.outline(), variable)));
        }
        statements.addAll(without(hoisted, machine.step()).statements());
        return machine.withStep(Sequence.of(statements));
    }

    private static Sequence without(Set<Local> hoisted, Sequence block) {
        return Sequence.of(block.statements().stream()
                .filter(statement -> !(statement instanceof Stmt.Declare restore && hoisted.contains(restore.local())))
                .map(statement -> statement.map(inner -> without(hoisted, inner), code -> code))
                .toList());
    }
}
