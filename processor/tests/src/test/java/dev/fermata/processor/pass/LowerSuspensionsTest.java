package dev.fermata.processor.pass;

import static dev.fermata.Asyncio.suspend;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import org.junit.jupiter.api.Test;

final class LowerSuspensionsTest extends PassFixture {
    @Test
    void aSuspensionSavesTheLiveVariablesByName() {
        Local a = variable("a", STRING);
        Machine before = machine(declare(a), suspend(1), call("f", a), suspend(2));
        assertStep(LowerSuspensions.run(Spill.run(before)), """
                String a = make();
                // await(x)
                if (m.isRunning()) m.start(x);
                if (m.suspendsAt(1)) { m.a = a; return m.suspended(); }
                f(a);
                // await(x)
                if (m.isRunning()) m.start(x);
                if (m.suspendsAt(2)) return m.suspended();
                """);
    }

    @Test
    void awaitsThatAreOutOfOrderAreRefused() {
        assertThrows(IllegalStateException.class, () -> LowerSuspensions.run(machine(suspend(2), suspend(1))));
    }
}
