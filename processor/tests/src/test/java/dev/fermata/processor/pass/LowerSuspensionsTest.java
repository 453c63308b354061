package dev.fermata.processor.pass;

import static org.junit.jupiter.api.Assertions.assertThrows;

import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.VarType;
import org.junit.jupiter.api.Test;

final class LowerSuspensionsTest extends PassFixture {
    @Test
    void aSuspensionPassesZeroForEachDeadVariable() {
        Local a = variable("a", VarType.of(TypeName.BYTE));
        Local b = variable("b", STRING);
        Machine before =
                machine(declare(a), suspend(1), declare(b), call("f", a), suspend(2), call("f", b), suspend(3));

        assertStep(LowerSuspensions.run(Spill.run(before)), """
                byte a = make();
                if (m.suspendsOn(x, 1)) return m.save(a, null); // line 11
                String b = make();
                f(a);
                if (m.suspendsOn(x, 2)) return m.save((byte) 0, b); // line 12
                f(b);
                if (m.suspendsOn(x, 3)) return m.suspended(); // line 13
                """);
    }

    @Test
    void awaitsThatAreOutOfOrderAreRefused() {
        assertThrows(IllegalStateException.class, () -> LowerSuspensions.run(machine(suspend(2), suspend(1))));
    }
}
