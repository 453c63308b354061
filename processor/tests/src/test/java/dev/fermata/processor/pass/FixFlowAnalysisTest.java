package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import org.junit.jupiter.api.Test;

final class FixFlowAnalysisTest extends PassFixture {
    @Test
    void codeThatJavacWouldCallUnreachableOrUnassignedIsMended() {
        Stmt blank = new Stmt.Declare(Local.temporary(names, "exit", VarType.INT), null);

        assertStep(
                FixFlowAnalysis.run(machine(blank, returning("a"), call("b"))),
                "int exit = 0; if (true) return a; b(); throw m.unreachable();");
    }

    @Test
    void aUsersBlankVariableAndAStepThatEndsAreLeftAlone() {
        Stmt blank = new Stmt.Declare(variable("a", STRING), null);

        assertStep(FixFlowAnalysis.run(machine(blank, returning("b"))), "String a; return b;");
    }
}
