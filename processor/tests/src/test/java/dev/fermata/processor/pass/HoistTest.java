package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Stmt;
import org.junit.jupiter.api.Test;

final class HoistTest extends PassFixture {
    @Test
    void restoringDeclarationsMoveToTheTopAndOthersStay() {
        Local saved = variable("saved", STRING);
        Local other = variable("other", STRING);
        Machine before = machine(
                new Stmt.If(Code.of("c"), declare(saved), suspend(1), declare(other), call("f", saved, ", ", other)));

        assertStep(Hoist.run(Guards.run(Spill.run(before))), """
                String saved = m.saved;
                if (m.isResuming() || c) {
                  if (guard 0..0) { saved = make(); suspend 1 saving saved; }
                  String other = make();
                  f(saved, other);
                }
                """);
    }
}
