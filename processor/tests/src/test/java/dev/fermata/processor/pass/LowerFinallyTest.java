package dev.fermata.processor.pass;

import static dev.fermata.Asyncio.suspend;

import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.List;
import org.junit.jupiter.api.Test;

final class LowerFinallyTest extends PassFixture {
    @Test
    void aFinallyThatAwaitsMovesBehindItsTryAndHoldsUpTheReturn() {
        Machine before =
                machine(new Stmt.Try(Sequence.of(returning("a")), List.of(), Sequence.of(suspend(1), call("b"))));

        assertStep(LowerFinally.run(before), """
                Throwable failure;
                String returned;
                try { returned = a; } catch (Throwable thrown) { failure = thrown; }
                m.beginCleanup(failure);
                // finally
                try { suspend 1; b(); } catch (Throwable thrown) { throw m.finallyFailed(thrown, failure); }
                finally { m.endCleanup(failure); }
                m.rethrow(failure);
                return returned;
                """);
    }

    @Test
    void anyOtherStaysAndDoesNotRunForASuspension() {
        Machine before = machine(new Stmt.Try(Sequence.of(suspend(1), call("a")), List.of(), Sequence.of(call("b"))));

        assertStep(LowerFinally.run(before), "try { suspend 1; a(); } finally { if (m.isRunning()) { b(); } }");
    }
}
