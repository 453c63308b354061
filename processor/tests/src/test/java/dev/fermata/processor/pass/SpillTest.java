package dev.fermata.processor.pass;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import org.junit.jupiter.api.Test;

final class SpillTest extends PassFixture {
    private final Local a = variable("a", STRING);
    private final Local b = variable("b", VarType.INT);

    @Test
    void eachAwaitSavesWhatCanBeReadAgain() {
        Machine after = Spill.run(
                machine(declare(a), declare(b), suspend(1), call("f", a), suspend(2), call("f", b), suspend(3)));

        assertStep(after, """
                String a = make(); int b = make();
                suspend 1 saving a b; f(a);
                suspend 2 saving b; f(b);
                suspend 3;
                """);
        assertThat(after.spills().fields().keySet()).containsExactly("a", "b").inOrder();
    }

    @Test
    void aBlankVariableIsClearedOnlyWhereAnEarlierRoundMayHaveSavedIt() {
        Machine after = Spill.run(machine(
                new Stmt.Declare(a, null),
                loop(Target.unlabelled(), Code.of("c"), new Stmt.Declare(b, null), suspend(1), call("f", a, ", ", b))));

        assertStep(after, "String a; while (c) { int b; b = 0; suspend 1 saving a b; f(a, b); }");
    }

    @Test
    void aParameterIsSavedAndNotDeclared() {
        a.markParameter();
        assertStep(Spill.run(machine(declare(a), suspend(1), call("f", a))), "suspend 1 saving a; f(a);");
    }
}
