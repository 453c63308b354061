package dev.fermata.processor.pass;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import org.junit.jupiter.api.Test;

final class DispatchTest extends PassFixture {
    @Test
    void guardsInARowBecomeASwitchThatTakesInTheLastResume() {
        Machine after =
                Dispatch.run(machine(guard(0, 0, suspend(1)), guard(1, 1, call("a"), suspend(2)), returning("b")));

        assertStep(after, """
                switch (m.resumePoint()) {
                  case 0: suspend 1;
                  case 1: a(); suspend 2;
                  case 2: default: return b;
                }
                """);
        assertThat(after.outline().suppressedWarnings()).containsExactly("fallthrough");
    }

    @Test
    void theFirstCaseIsAlsoForARunningStep() {
        Machine before = machine(guard(2, 3, call("a")), guard(4, 4, call("b")), call("c"));

        assertStep(Dispatch.run(before), "switch (m.resumePoint()) { case 0, 2, 3: a(); case 4: b(); } c();");
    }

    @Test
    void aLoneGuardBecomesAnIf() {
        Machine after = Dispatch.run(machine(guard(0, 0, suspend(1)), call("a")));

        assertStep(after, "if (m.isRunning()) { suspend 1; } a();");
        assertThat(after.outline().suppressedWarnings()).isEmpty();
    }

    @Test
    void noSwitchCapturesTheBreakOfALoop() {
        Target target = Target.unlabelled();
        Stmt leave = new Stmt.If(Code.of("a"), new Stmt.Break(target, Marks.NO_LINE));
        Machine before = machine(loop(target, Code.of("c"), guard(0, 0, suspend(1)), guard(1, 1, leave, suspend(2))));

        assertStep(Dispatch.run(before), """
                while (c) {
                  if (m.isRunning()) { suspend 1; }
                  if (m.reaches(1)) { if (a) break; suspend 2; }
                }
                """);
    }
}
