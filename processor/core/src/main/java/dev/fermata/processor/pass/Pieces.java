package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Block;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a block at each place where a step can resume, and guards every piece but the last. A variable that a later
 * piece uses is declared in front of its own.
 *
 * <pre>{@code
 * int a = f();            int a = machine.a;
 * suspend 1               if (machine.isRunning()) { a = f(); suspend 1 }
 * g(awaited(), a);   =>   if (machine.reaches(1)) { g(awaited(), a); suspend 2 }
 * suspend 2               h(awaited());
 * h(awaited());
 * }</pre>
 *
 * It works from the end, so that a declaration's uses are known when it is met.
 */
final class Pieces {
    private final Frame frame;
    private final Saves saves;
    private final Block block;
    private final List<List<Stmt>> rewritten;

    private final Deque<Stmt> joined = new ArrayDeque<>();
    private final Set<Local> usedLater = new HashSet<>();

    private final Deque<Stmt> lifted = new ArrayDeque<>();
    private final Deque<Stmt> piece = new ArrayDeque<>();
    private final Deque<Stmt> ifSkipped = new ArrayDeque<>();
    private final Set<Local> usedInPiece = new HashSet<>();

    /** The last await that the current piece can be resumed at, or 0. */
    private int resumesAt;

    private boolean startsWithCompound;

    /** Takes the block as it was, and what each of its statements has become. */
    Pieces(Frame frame, Saves saves, Block block, List<List<Stmt>> rewritten) {
        this.frame = frame;
        this.saves = saves;
        this.block = block;
        this.rewritten = rewritten;
        this.resumesAt = block.lastAwait();
    }

    Block join() {
        List<Stmt> statements = block.statements();
        int[] points = resumePoints(statements);
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (points[i] != resumesAt && !introducesNext(statement, i)) {
                cut();
                resumesAt = points[i];
            }
            if (statement instanceof Stmt.Suspend await) {
                usedLater.addAll(saves.at(await));
            }
            for (int j = rewritten.get(i).size() - 1; j >= 0; j--) {
                add(rewritten.get(i).get(j), statement.lastAwait() > 0 && !(statement instanceof Stmt.Suspend));
            }
        }
        cut();
        return Block.of(List.copyOf(joined));
    }

    private static int[] resumePoints(List<Stmt> statements) {
        int[] points = new int[statements.size()];
        int passed = 0;
        for (int i = 0; i < points.length; i++) {
            Stmt statement = statements.get(i);
            int last = Math.max(passed, statement.lastAwait());
            points[i] = statement instanceof Stmt.Suspend ? passed : last;
            passed = last;
        }
        return points;
    }

    private boolean introducesNext(Stmt statement, int index) {
        return statement instanceof Stmt.Comment comment && !comment.trailing() && index + 1 < rewritten.size();
    }

    private void add(Stmt statement, boolean isCompound) {
        boolean isGuarded = resumesAt < block.lastAwait();
        if (statement instanceof Stmt.Declare declaration && saves.isShared(declaration.local())) {
            initialise(declaration);
        } else if (statement instanceof Stmt.Declare declaration
                && isGuarded
                && usedLater.contains(declaration.local())) {
            lift(declaration);
        } else if (statement instanceof Stmt.Define definition && isGuarded && usedLater.contains(definition.local())) {
            standAlone(definition);
        } else {
            keep(statement);
        }
        startsWithCompound |= isCompound;
    }

    private void keep(Stmt statement) {
        piece.addFirst(statement);
        noteUses(statement, usedInPiece);
    }

    private void lift(Stmt.Declare declaration) {
        Local variable = declaration.local();
        Code value = declaration.value();
        if (!variable.type().isWritable()) {
            // Only its initialiser can give it its type.
            Code guarded = value == null ? Code.of("null") : Code.of(guard(), " ? ", value, " : null");
            standAlone(new Stmt.Declare(variable, saves.restoredOr(variable, guarded)));
            return;
        }
        initialise(declaration);
        Code restored = Code.at(frame.declarationLine(), saves.restored(variable));
        if (variable.isCaptured() && value != null) {
            // Assigned once on either path, it stays effectively final.
            lifted.addFirst(new Stmt.Declare(variable, null));
            ifSkipped.addFirst(Stmt.evaluate(Code.assign(variable, restored)));
        } else {
            lifted.addFirst(new Stmt.Declare(variable, restored));
        }
        usedLater.addAll(variable.type().localClasses());
        if (variable.clash() == Local.Clash.EARLIER_IN_BLOCK) {
            cut();
        }
    }

    private void initialise(Stmt.Declare declaration) {
        Local variable = declaration.local();
        Code value = declaration.value();
        if (value == null) {
            if (saves.needsClearing(variable)) {
                keep(Stmt.evaluate(Code.assign(variable, variable.type().zero())));
            }
        } else {
            keep(Stmt.evaluate(Code.assign(variable, value)));
        }
    }

    /** Puts the statement between two pieces, where every step runs it. */
    private void standAlone(Stmt statement) {
        cut();
        joined.addFirst(statement);
        noteUses(statement, usedLater);
    }

    private void cut() {
        boolean doesNothing = piece.stream().allMatch(Stmt.Comment.class::isInstance);
        if (resumesAt == block.lastAwait() || doesNothing) {
            piece.descendingIterator().forEachRemaining(joined::addFirst);
        } else {
            Deque<Stmt> above = new ArrayDeque<>();
            while (piece.getFirst() instanceof Stmt.Comment comment
                    && comment.marked().isEmpty()) {
                above.add(piece.removeFirst());
            }
            // The guard before a loop or an `if` would otherwise count as part of whatever line came last.
            Code guard = Code.at(startsWithCompound ? frame.declarationLine() : Marks.NO_LINE, guard());
            joined.addFirst(new Stmt.If(guard, Block.of(List.copyOf(piece)), Block.of(List.copyOf(ifSkipped))));
            above.descendingIterator().forEachRemaining(lifted::addFirst);
        }
        lifted.descendingIterator().forEachRemaining(joined::addFirst);
        usedLater.addAll(usedInPiece);
        startsWithCompound = false;
        List.of(lifted, piece, ifSkipped, usedInPiece).forEach(Collection::clear);
    }

    private Code guard() {
        return resumesAt == 0 ? frame.call("isRunning") : frame.call("reaches", resumesAt);
    }

    private static void noteUses(Stmt statement, Set<Local> used) {
        Walk.parts(statement, part -> {
            if (part instanceof Part.Name name) {
                used.add(name.local());
            } else if (part instanceof Part.Effect effect) {
                used.add(effect.local());
            }
        });
    }
}
