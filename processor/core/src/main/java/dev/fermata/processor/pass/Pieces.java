package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayDeque;
import java.util.Arrays;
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
 * suspend 1               guard 0 { a = f(); suspend 1 }
 * g(awaited(), a);   =>   guard 1 { g(awaited(), a); suspend 2 }
 * suspend 2               h(awaited());
 * h(awaited());
 * }</pre>
 *
 * It works from the end, so that a declaration's uses are known when it is met.
 */
final class Pieces {
    private final Outline outline;
    private final Spills spills;
    private final Sequence block;
    private final int firstAwait;
    private final int[] points;

    private final Deque<Stmt> joined = new ArrayDeque<>();
    private final Set<Local> usedLater = new HashSet<>();

    private final Deque<Stmt> lifted = new ArrayDeque<>();
    private final Deque<Stmt> piece = new ArrayDeque<>();
    private final Deque<Stmt> ifSkipped = new ArrayDeque<>();
    private final Set<Local> usedInPiece = new HashSet<>();

    /** The last await that the current piece can be resumed at, or 0. */
    private int resumesAt;

    private boolean startsWithCompound;

    Pieces(Outline outline, Spills spills, Sequence block, int firstAwait) {
        this.outline = outline;
        this.spills = spills;
        this.block = block;
        this.firstAwait = firstAwait;
        this.points = resumePoints(block.statements());
        this.resumesAt = block.lastAwait();
    }

    Sequence join() {
        List<Stmt> statements = block.statements();
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (points[i] != resumesAt && !introducesNext(statement, i)) {
                cut();
                resumesAt = points[i];
            }
            if (statement instanceof Stmt.Suspend await) {
                usedLater.addAll(await.saved());
            }
            add(statement);
        }
        cut();
        return Sequence.of(List.copyOf(joined));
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
        return statement instanceof Stmt.Comment comment && !comment.trailing() && index + 1 < points.length;
    }

    private void add(Stmt statement) {
        boolean isGuarded = resumesAt < block.lastAwait();
        if (statement instanceof Stmt.Declare declaration
                && (spills.has(declaration.local()) || (isGuarded && usedLater.contains(declaration.local())))) {
            lift(declaration);
        } else if (statement instanceof Stmt.Define definition && isGuarded && usedLater.contains(definition.local())) {
            standAlone(definition);
        } else {
            keep(statement);
        }
        startsWithCompound |= statement.lastAwait() > 0 && !(statement instanceof Stmt.Suspend);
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
            Code guarded =
                    value == null ? Code.of("null") : Code.of(outline.reaches(resumesAt), " ? ", value, " : null");
            standAlone(new Stmt.Declare(
                    variable,
                    spills.has(variable)
                            ? outline.call("restored", guarded, ", ", spills.field(outline, variable))
                            : guarded));
            return;
        }
        if (value != null) {
            keep(Stmt.evaluate(Code.assign(variable, value)));
        }
        Code restored = Code.at(outline.declarationLine(), spills.restored(outline, variable));
        if (variable.isCaptured() && value != null && !spills.hoisted().contains(variable)) {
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
            int line = startsWithCompound ? outline.declarationLine() : Marks.NO_LINE;
            Sequence body = Sequence.of(List.copyOf(piece));
            joined.addFirst(
                    ifSkipped.isEmpty()
                            ? new Stmt.Guard(firstPoint(), resumesAt, line, body)
                            : new Stmt.If(
                                    Code.at(line, outline.reaches(resumesAt)),
                                    body,
                                    Sequence.of(List.copyOf(ifSkipped))));
            above.descendingIterator().forEachRemaining(lifted::addFirst);
        }
        lifted.descendingIterator().forEachRemaining(joined::addFirst);
        usedLater.addAll(usedInPiece);
        startsWithCompound = false;
        List.of(lifted, piece, ifSkipped, usedInPiece).forEach(Collection::clear);
    }

    /** The first await that the current piece can be resumed at, or 0. */
    private int firstPoint() {
        int before =
                Arrays.stream(points).filter(point -> point < resumesAt).max().orElse(0);
        return resumesAt == 0 ? 0 : Math.max(firstAwait, before + 1);
    }

    private static void noteUses(Stmt statement, Set<Local> used) {
        Walk.statements(statement, inner -> {
            if (inner instanceof Stmt.Suspend await) {
                used.addAll(await.saved());
            }
        });
        Walk.parts(statement, part -> {
            if (part instanceof Part.Name name) {
                used.add(name.local());
            } else if (part instanceof Part.Effect effect) {
                used.add(effect.local());
            }
        });
    }
}
