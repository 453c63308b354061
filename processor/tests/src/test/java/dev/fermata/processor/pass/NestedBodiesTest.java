package dev.fermata.processor.pass;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

final class NestedBodiesTest extends PassFixture {
    @Test
    void aBodyThatIsUsedTwiceGoesThroughThePassesOnce() {
        Part nested = new Part.NestedBody(new Lowered(outline, Sequence.EMPTY));
        Machine inner = machine(returning("a"));
        List<Lowered> seen = new ArrayList<>();

        Machine after = NestedBodies.run(machine(call("f", nested), new Stmt.If(Code.of(nested))), body -> {
            seen.add(body);
            return inner;
        });

        assertThat(seen).hasSize(1);
        for (Stmt statement : after.step().statements()) {
            assertThat(statement.codes().get(0).parts()).contains(new Part.Nested(inner));
        }
    }
}
