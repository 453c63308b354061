package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import java.util.function.Consumer;

/** Visits everything in a statement, including the jumps inside its text. */
final class Walk {
    private Walk() {}

    static void statements(Stmt statement, Consumer<Stmt> visitor) {
        visitor.accept(statement);
        statement.codes().forEach(code -> code.jumps().forEach(jump -> statements(jump.block(), visitor)));
        statement.blocks().forEach(block -> block.statements().forEach(inner -> statements(inner, visitor)));
    }

    static void parts(Stmt statement, Consumer<Part> visitor) {
        statements(statement, inner -> {
            for (Code code : inner.codes()) {
                code.parts().forEach(visitor);
            }
        });
    }
}
