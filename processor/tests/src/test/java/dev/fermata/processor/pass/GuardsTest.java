package dev.fermata.processor.pass;

import static dev.fermata.Asyncio.suspend;

import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import org.junit.jupiter.api.Test;

final class GuardsTest extends PassFixture {
    @Test
    void aBlockIsCutInFrontOfEachAwaitAndAVariableIsDeclaredBeforeItsPiece() {
        Local a = variable("a", STRING);
        Machine before = machine(declare(a), call("e"), suspend(1), call("f", a), suspend(2), call("g"));
        assertStep(Guards.run(Spill.run(before)), """
                String a = m.a;
                if (m.isRunning()) { a = make(); e(); }
                if (m.reaches(1)) { suspend 1 saving a; f(a); }
                suspend 2;
                g();
                """);
    }

    @Test
    void aDeclarationSkipsItsOwnInitialiserUnlessAConditionalWouldUnboxIt() {
        Local a = variable("a", STRING);
        Local box = variable("box", VarType.of(TypeName.INT.box()));
        assertStep(
                Guards.run(Spill.run(machine(declare(a), suspend(1), call("f", a)))),
                "String a = m.isRunning() ? make() : m.a; suspend 1 saving a; f(a);");
        assertStep(
                Guards.run(Spill.run(machine(declare(box), suspend(1), call("f", box)))),
                "java.lang.Integer box = m.box; if (m.isRunning()) box = make(); suspend 1 saving box; f(box);");
    }

    @Test
    void aConditionGetsParenthesesOnlyIfItsOperatorIsLoose() {
        Stmt inner = new Stmt.If(Code.of("is(\"a ? b : c\")"), suspend(1), call("f"));
        Machine before = machine(loop(Target.unlabelled(), Code.of(new Part.Loose(), "a ? b : c"), inner));

        assertStep(Guards.run(before), """
                while (m.isResuming() || (a ? b : c)) {
                  if (m.isResuming() || is("a ? b : c")) { suspend 1; f(); }
                }
                """);
    }
}
