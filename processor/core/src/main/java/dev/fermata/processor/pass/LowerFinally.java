package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Moves a {@code finally} block that awaits behind its {@code try}, since a step can't jump back into a handler. A
 * block that stays is told not to run for a suspension.
 *
 * <pre>{@code
 * try { a; return x; } finally { b }
 *   =>
 * try { a; returned = x; } catch (Throwable thrown) { failure = thrown; }
 * state.beginCleanup(failure);
 * try { b } catch (Throwable thrown) { throw state.finallyFailed(thrown, failure); } finally { state.endCleanup(failure); }
 * state.rethrow(failure);
 * return returned;
 * }</pre>
 */
final class LowerFinally {
    /** javac repeats a finally block at every exit, and each await is one. This bounds that, in characters. */
    private static final int REPEAT_LIMIT = 1500;

    private final Outline outline;

    private LowerFinally(Outline outline) {
        this.outline = outline;
    }

    static Machine run(Machine machine) {
        return machine.withStep(new LowerFinally(machine.outline()).rewrite(machine.step()));
    }

    private Sequence rewrite(Sequence block) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt original : block.statements()) {
            Stmt statement = original.map(this::rewrite, code -> code);
            if (statement instanceof Stmt.Try attempt && attempt.finalizer() != null) {
                lower(attempt, attempt.finalizer(), out);
            } else {
                out.add(statement);
            }
        }
        return Sequence.of(out);
    }

    private void lower(Stmt.Try attempt, Sequence finalizer, List<Stmt> out) {
        Sequence guarded = attempt.catches().isEmpty()
                ? attempt.body()
                : Sequence.of(new Stmt.Try(attempt.body(), attempt.catches(), null));
        if (finalizer.lastAwait() > 0 || repeatedSize(guarded, finalizer) > REPEAT_LIMIT) {
            move(guarded, finalizer, attempt, out);
            return;
        }
        Local failure = attempt.failure();
        // The runtime guards the closing of a resource. SpotBugs would take a guard here for a way to leak it.
        Sequence unlessSuspending = guarded.lastAwait() == 0 || failure != null
                ? finalizer
                : Sequence.of(new Stmt.If(outline.call(MachineMethod.IS_RUNNING), finalizer, Sequence.EMPTY));
        List<Stmt.Arm> catches = failure == null ? attempt.catches() : List.of(catchAll(failure, true));
        out.add(new Stmt.Try(attempt.body(), catches, unlessSuspending, null, attempt.resource()));
    }

    private static long repeatedSize(Sequence guarded, Sequence finalizer) {
        long[] awaits = {0};
        long[] size = {0};
        Walk.statements(guarded, statement -> awaits[0] += statement instanceof Stmt.Suspend ? 1 : 0);
        Walk.parts(
                finalizer,
                part -> size[0] +=
                        part instanceof Part.Text text ? text.marked().length() : 1);
        return awaits[0] * size[0];
    }

    private void move(Sequence guarded, Sequence finalizer, Stmt.Try original, List<Stmt> out) {
        Local given = original.failure();
        Local failure = Objects.requireNonNullElseGet(given, () -> {
            Local own = Local.temporary(outline.names(), "failure", throwable());
            own.hasNoValueThrough(guarded.lastAwait());
            out.add(new Stmt.Declare(own, null));
            return own;
        });
        Target end = Target.generated(outline.names(), "attempt");
        Exits exits = new Exits(outline, guarded, end);
        out.addAll(exits.declarations());
        Stmt attempt = new Stmt.Try(exits.body(), List.of(catchAll(failure, false)), null, null, original.resource());
        out.add(Reachability.names(attempt, end) ? new Stmt.Labelled(end, Sequence.of(attempt)) : attempt);
        // A finalizer that is given the failure takes care of it, and no cancel can interrupt one that doesn't await.
        if (given == null && finalizer.lastAwait() > 0) {
            out.add(Stmt.evaluate(outline.call(MachineMethod.BEGIN_CLEANUP, failure)));
            out.add(new Stmt.Comment("// finally", false));
            out.add(keeping(failure, finalizer));
        } else if (finalizer.statements().stream()
                .anyMatch(statement -> statement instanceof Stmt.Declare || statement instanceof Stmt.Define)) {
            out.add(finalizer);
        } else {
            out.addAll(finalizer.statements());
        }
        if (Reachability.completes(finalizer)) {
            out.add(Stmt.evaluate(outline.call(MachineMethod.RETHROW, failure)));
            out.addAll(exits.resumption());
        }
    }

    /** Around the whole block, not each await: one that catches the cancel itself goes on to rethrow the failure. */
    private Stmt keeping(Local failure, Sequence finalizer) {
        String thrown = outline.names().reused("thrown");
        Sequence rethrow = Sequence.of(Stmt.raise(outline.call(MachineMethod.FINALLY_FAILED, thrown, ", ", failure)));
        Stmt.Arm handler = new Stmt.Arm(Code.of(throwable().code(), " ", thrown), rethrow);
        return new Stmt.Try(
                finalizer,
                List.of(handler),
                Sequence.of(Stmt.evaluate(outline.call(MachineMethod.END_CLEANUP, failure))));
    }

    private Stmt.Arm catchAll(Local failure, boolean rethrows) {
        String thrown = outline.names().reused("thrown");
        Code notes = Code.assign(failure, thrown);
        Sequence body = Sequence.of(rethrows ? Stmt.raise(notes) : Stmt.evaluate(notes));
        return new Stmt.Arm(Code.of(throwable().code(), " ", thrown), body);
    }

    private VarType throwable() {
        return VarType.of(outline.types().library().name(Throwable.class));
    }
}
