package dev.fermata.processor.translate;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements of the block that is being translated. */
final class Output {
    private List<Stmt> statements = new ArrayList<>();
    private @Nullable Outcome outcome;

    /** The variable that holds what the latest await gave, while its only use may still take its place. */
    private record Outcome(Local variable, Code value) {}

    /** Collects what the action adds. */
    Stmt.Sequence block(Runnable action) {
        List<Stmt> outer = statements;
        Outcome outerOutcome = outcome;
        statements = new ArrayList<>();
        outcome = null;
        action.run();
        Stmt.Sequence block = Stmt.Sequence.of(statements);
        statements = outer;
        outcome = outerOutcome;
        return block;
    }

    void add(Stmt statement) {
        Outcome pending = outcome;
        outcome = null;
        if (pending != null && canTake(statement, pending.variable)) {
            statements.set(statements.size() - 1, statement.map(block -> block, code -> inline(pending, code)));
        } else {
            statements.add(statement);
        }
    }

    void addAll(Stmt.Sequence block) {
        block.statements().forEach(this::add);
    }

    /** Adds the statements, in a block of their own only if one of their names would clash outside it. */
    void addScoped(Stmt.Sequence block) {
        boolean clashes = block.statements().stream()
                .anyMatch(statement -> statement instanceof Stmt.Define
                        || (statement instanceof Stmt.Declare variable
                                && variable.local().clash() != Local.Clash.NONE));
        if (clashes) {
            add(block);
        } else {
            addAll(block);
        }
    }

    void addOutcome(Local variable, Code value) {
        add(new Stmt.Declare(variable, value));
        outcome = new Outcome(variable, value);
    }

    /** Leaves the latest await's value in its variable, because it is needed twice or not at once. */
    void keepOutcome() {
        outcome = null;
    }

    int size() {
        return statements.size();
    }

    /** Has the statement at the index, if it only stands for a part of the user's, start on the same line as that. */
    void startOn(int line, int index) {
        if (index < statements.size() && statements.get(index).blocks().isEmpty()) {
            statements.set(index, statements.get(index).map(block -> block, code -> Code.at(line, code)));
        }
    }

    void insert(int index, Stmt statement) {
        statements.add(index, statement);
    }

    /** A statement that awaits skips its own code when it is entered again. */
    private static boolean canTake(Stmt statement, Local variable) {
        return statement.lastAwait() == 0
                && statement.codes().stream().anyMatch(code -> code.parts().contains(new Part.Name(variable)));
    }

    private static Code inline(Outcome outcome, Code code) {
        List<Part> parts = new ArrayList<>();
        for (Part part : code.parts()) {
            if (part.equals(new Part.Name(outcome.variable))) {
                parts.addAll(outcome.value.parts());
            } else if (!part.equals(Part.Effect.read(outcome.variable))) {
                parts.add(part);
            }
        }
        return new Code(parts);
    }
}
