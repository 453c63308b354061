package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Block;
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
 * try { b } catch (Throwable thrown) { throw machine.finallyFailed(thrown, failure); }
 * if (failure != null) throw failure;
 * return returned;
 * }</pre>
 */
final class LowerFinally {
    /** javac repeats a finally block at every exit, and each await is one. This bounds that, in characters. */
    private static final int REPEAT_LIMIT = 1500;

    private final Frame frame;

    private LowerFinally(Frame frame) {
        this.frame = frame;
    }

    static Machine run(Machine machine) {
        return machine.withStep(new LowerFinally(machine.frame()).rewrite(machine.step()));
    }

    private Block rewrite(Block block) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt original : block.statements()) {
            Stmt statement = original.map(this::rewrite, code -> code);
            if (statement instanceof Stmt.Try attempt && attempt.finalizer() != null) {
                lower(attempt, attempt.finalizer(), out);
            } else {
                out.add(statement);
            }
        }
        return Block.of(out);
    }

    private void lower(Stmt.Try attempt, Block finalizer, List<Stmt> out) {
        Block guarded = attempt.catches().isEmpty()
                ? attempt.body()
                : Block.of(new Stmt.Try(attempt.body(), attempt.catches(), null));
        if (finalizer.lastAwait() > 0 || repeatedSize(guarded, finalizer) > REPEAT_LIMIT) {
            move(guarded, finalizer, attempt, out);
            return;
        }
        Block unlessSuspending = guarded.lastAwait() == 0
                ? finalizer
                : Block.of(new Stmt.If(frame.call("isRunning"), finalizer, Block.EMPTY));
        Local failure = attempt.failure();
        List<Stmt.Arm> catches = failure == null ? attempt.catches() : List.of(catchAll(failure, true));
        out.add(new Stmt.Try(attempt.body(), catches, unlessSuspending, null, attempt.resource()));
    }

    private static long repeatedSize(Block guarded, Block finalizer) {
        long[] awaits = {0};
        long[] size = {0};
        Walk.statements(guarded, statement -> awaits[0] += statement instanceof Stmt.Suspend ? 1 : 0);
        Walk.parts(
                finalizer,
                part -> size[0] +=
                        part instanceof Part.Text text ? text.marked().length() : 1);
        return awaits[0] * size[0];
    }

    private void move(Block guarded, Block finalizer, Stmt.Try original, List<Stmt> out) {
        Local given = original.failure();
        Local failure = Objects.requireNonNullElseGet(given, () -> {
            Local own = Local.temporary(frame.names(), "failure", throwable());
            own.hasNoValueThrough(guarded.lastAwait());
            out.add(new Stmt.Declare(own, null));
            return own;
        });
        Target end = Target.generated(frame.names(), "attempt");
        Exits exits = new Exits(frame, guarded, end);
        out.addAll(exits.declarations());
        Stmt attempt = new Stmt.Try(exits.body(), List.of(catchAll(failure, false)), null, null, original.resource());
        out.add(Reachability.names(attempt, end) ? new Stmt.Labelled(end, Block.of(attempt)) : attempt);
        // A finalizer that is given the failure takes care of it, and no cancel can interrupt one that doesn't await.
        if (given == null && finalizer.lastAwait() > 0) {
            out.add(keeping(failure, finalizer));
        } else if (finalizer.statements().stream()
                .anyMatch(statement -> statement instanceof Stmt.Declare || statement instanceof Stmt.Define)) {
            out.add(finalizer);
        } else {
            out.addAll(finalizer.statements());
        }
        if (Reachability.completes(finalizer)) {
            out.add(new Stmt.If(Code.of(failure, " != null"), Stmt.raise(failure)));
            out.addAll(exits.resumption());
        }
    }

    /** Around the whole block, not each await: one that catches the cancel itself goes on to rethrow the failure. */
    private Stmt keeping(Local failure, Block finalizer) {
        String thrown = frame.names().reused("thrown");
        Block rethrow = Block.of(Stmt.raise(frame.call("finallyFailed", thrown, ", ", failure)));
        Stmt.Arm handler = new Stmt.Arm(Code.of(throwable().code(), " ", thrown), rethrow);
        return new Stmt.Try(finalizer, List.of(handler), null);
    }

    private Stmt.Arm catchAll(Local failure, boolean rethrows) {
        String thrown = frame.names().reused("thrown");
        Code notes = Code.assign(failure, thrown);
        Block body = Block.of(rethrows ? Stmt.raise(notes) : Stmt.evaluate(notes));
        return new Stmt.Arm(Code.of(throwable().code(), " ", thrown), body);
    }

    private VarType throwable() {
        return VarType.of(frame.types().library().name(Throwable.class));
    }
}
