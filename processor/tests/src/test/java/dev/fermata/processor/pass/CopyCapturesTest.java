package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class CopyCapturesTest extends PassFixture {
    private final Local a = variable("a", STRING);
    private final Stmt capture =
            call("run", new Part.Open(List.of(a), null, true, Map.of()), "() -> ", a, new Part.Close());

    @Test
    void aLambdaGetsACopyOfAVariableThatIsAssignedAgain() {
        a.markCaptured();

        assertStep(
                CopyCaptures.run(machine(declare(a), Stmt.evaluate(Code.assign(a, "b")), capture)),
                "String a = make(); a = b; var aCopy = a; run(() -> aCopy);");
    }

    @Test
    void oneThatIsStillEffectivelyFinalIsUsedAsItIs() {
        a.markCaptured();

        assertStep(CopyCaptures.run(machine(declare(a), capture)), "String a = make(); run(() -> a);");
    }
}
