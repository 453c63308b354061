package dev.fermata.processor.pass;

import static dev.fermata.Asyncio.suspend;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class HoistTest extends PassFixture {
    @Test
    void theDeclarationsOfSharedVariablesMoveToTheTopAndOthersStay() {
        Local shared = variable("shared", STRING);
        Local other = variable("other", STRING);
        Machine before = new Machine(
                outline,
                new Spills(Map.of(shared, "shared", other, "other"), Set.of(shared)),
                Sequence.of(new Stmt.If(Code.of("c"), declare(shared), declare(other), suspend(1), call("f"))));
        assertStep(Hoist.run(Guards.run(before)), """
                String shared = m.shared;
                if (m.isResuming() || c) {
                    String other = m.other;
                    if (m.isRunning()) { shared = make(); other = make(); }
                    suspend 1;
                    f();
                }
                """);
    }
}
