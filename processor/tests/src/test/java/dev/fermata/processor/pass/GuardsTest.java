package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import org.junit.jupiter.api.Test;

final class GuardsTest extends PassFixture {
    @Test
    void aBlockIsCutAtEachResumePointAndAVariableIsDeclaredBeforeItsPiece() {
        Local a = variable("a", STRING);
        Machine before = machine(declare(a), suspend(1), call("f", a), suspend(2), call("g"));

        assertStep(Guards.run(Spill.run(before)), """
                String a = m.a;
                if (guard 0..0) { a = make(); suspend 1 saving a; }
                if (guard 1..1) { f(a); suspend 2; }
                g();
                """);
    }

    @Test
    void aConditionGetsParenthesesOnlyIfItsOperatorIsLoose() {
        Stmt inner = new Stmt.If(Code.of("is(\"a ? b : c\")"), suspend(1), call("f"));
        Machine before = machine(loop(Target.unlabelled(), Code.of(new Part.Loose(), "a ? b : c"), inner));

        assertStep(Guards.run(before), """
                while (m.isResuming() || (a ? b : c)) {
                  if (m.isResuming() || is("a ? b : c")) { if (guard 0..0) { suspend 1; } f(); }
                }
                """);
    }
}
