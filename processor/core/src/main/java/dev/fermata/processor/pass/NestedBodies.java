package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.IdentityHashMap;
import java.util.function.Function;

/**
 * Makes machines of the async bodies inside this one, so that the later passes can treat them as text.
 *
 * <pre>{@code
 * run(async(() -> await(a)));   =>   run(StateMachine.of(new StateMachine<>() {...}, state -> {...}));
 * }</pre>
 */
final class NestedBodies {
    private final Function<Lowered, Machine> passes;

    /** Lowering may use one piece of code twice, and the passes change a body's variables. */
    private final IdentityHashMap<Lowered, Machine> done = new IdentityHashMap<>();

    private NestedBodies(Function<Lowered, Machine> passes) {
        this.passes = passes;
    }

    static Machine run(Machine machine, Function<Lowered, Machine> passes) {
        return machine.withStep(new NestedBodies(passes).rewrite(machine.step()));
    }

    private Sequence rewrite(Sequence block) {
        return Sequence.of(block.statements().stream()
                .map(statement -> statement.map(this::rewrite, this::code))
                .toList());
    }

    private Code code(Code code) {
        return new Code(code.mapJumps(this::rewrite).parts().stream()
                .map(part -> part instanceof Part.NestedBody nested
                        ? new Part.Nested(done.computeIfAbsent(nested.lowered(), passes))
                        : part)
                .toList());
    }
}
