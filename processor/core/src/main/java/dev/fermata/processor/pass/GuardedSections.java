package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a block in front of each statement that a step can resume in, and guards every piece but the last. A variable that
 * a later piece uses is declared in front of its own.
 *
 * <pre>{@code
 * int a = f();            int a = state.isRunning() ? f() : state.a;
 * suspend 1               guard 1 { suspend 1; g(awaited(), a); }
 * g(awaited(), a);   =>   suspend 2
 * suspend 2               h(awaited());
 * h(awaited());
 * }</pre>
 *
 * It works from the end, so that a declaration's uses are known when it is met.
 */
final class GuardedSections {
    /** With more, one guard is shorter than a test in each declaration. */
    private static final int MOST_CONDITIONALS = 3;

    private final Outline outline;
    private final Spills spills;
    private final Sequence block;
    private final int[] points;
    private final Deque<Stmt> joined = new ArrayDeque<>();
    private final Set<Local> usedLater = new HashSet<>();
    private final Deque<Stmt> lifted = new ArrayDeque<>();
    private final Deque<Stmt> piece = new ArrayDeque<>();
    private final Deque<Stmt> ifSkipped = new ArrayDeque<>();
    private final Set<Local> usedInPiece = new HashSet<>();

    /** The last await that the current piece can be resumed at, or 0. */
    private int resumesAt;

    private boolean hidesEarlier;

    GuardedSections(Outline outline, Spills spills, Sequence block) {
        this.outline = outline;
        this.spills = spills;
        this.block = block;
        this.points = resumePoints(block.statements());
        this.resumesAt = block.lastAwait();
    }

    Sequence join() {
        List<Stmt> statements = block.statements();
        boolean startsWithConditionals = startsWithFewDeclarations();
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (points[i] != resumesAt && !introducesNext(statement, i)) {
                cut();
                resumesAt = points[i];
            }
            if (resumesAt == 0 && startsWithConditionals) {
                joined.addFirst(statement instanceof Stmt.Declare declaration ? conditional(declaration) : statement);
            } else {
                add(statement);
            }
            // The variable must not hide its namesake from earlier code. An await in its initialiser starts a piece
            // anyway.
            if (hidesEarlier && (i == 0 || !(statements.get(i - 1) instanceof Stmt.Suspend))) {
                cut();
            }
            hidesEarlier = false;
        }
        cut();
        return Sequence.of(List.copyOf(joined));
    }

    private static int[] resumePoints(List<Stmt> statements) {
        int[] points = new int[statements.size()];
        int passed = 0;
        for (int i = 0; i < points.length; i++) {
            passed = Math.max(passed, statements.get(i).lastAwait());
            points[i] = passed;
        }
        return points;
    }

    /** Whether only a few declarations come before the first await, and each can skip its own initialiser. */
    private boolean startsWithFewDeclarations() {
        List<Stmt> first = block.statements().stream()
                .takeWhile(statement -> statement.lastAwait() == 0)
                .filter(statement -> !(statement instanceof Stmt.Comment))
                .toList();
        return first.size() <= MOST_CONDITIONALS && first.stream().allMatch(this::suitsConditional);
    }

    private boolean suitsConditional(Stmt statement) {
        return statement instanceof Stmt.Declare declaration
                && (declaration.value() == null
                        ? !declaration.local().isAsWritten()
                        : declaration.value().isOneLine())
                && declaration.local().type().suitsConditional()
                && !spills.shared().contains(declaration.local());
    }

    private Stmt conditional(Stmt.Declare declaration) {
        Code restored = Code.at(Marks.NO_LINE, spills.restored(outline, declaration.local()));
        Code fresh = declaration.value();
        return new Stmt.Declare(
                declaration.local(),
                fresh == null ? restored : Code.at(Marks.SKIPPING, outline.reaches(0), " ? ", fresh, " : ", restored));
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
            Code guarded = value == null
                    ? Code.of("null")
                    : Code.at(
                            Marks.SKIPPING,
                            outline.reaches(resumesAt),
                            " ? ",
                            value,
                            Code.at(Marks.NO_LINE, " : null"));
            standAlone(new Stmt.Declare(
                    variable,
                    spills.has(variable)
                            ? outline.call(MachineMethod.RESTORED, guarded, ", ", spills.field(outline, variable))
                            : guarded));
            return;
        }
        if (value != null) {
            keep(Stmt.evaluate(Code.assign(variable, value)));
        }
        Code restored = spills.restored(outline, variable);
        if (variable.isCaptured() && value != null && !spills.shared().contains(variable)) {
            // Assigned once on either path, it stays effectively final.
            lifted.addFirst(new Stmt.Declare(variable, null));
            ifSkipped.addFirst(Stmt.evaluate(Code.assign(variable, restored)));
        } else {
            lifted.addFirst(new Stmt.Declare(variable, restored));
        }
        usedLater.addAll(variable.type().localClasses());
        hidesEarlier = variable.clash() == Local.Clash.EARLIER_IN_BLOCK;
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
            joined.addFirst(
                    new Stmt.Guard(resumesAt, Sequence.of(List.copyOf(piece)), Sequence.of(List.copyOf(ifSkipped))));
            above.descendingIterator().forEachRemaining(lifted::addFirst);
        }
        lifted.descendingIterator().forEachRemaining(joined::addFirst);
        usedLater.addAll(usedInPiece);

        List.of(lifted, piece, ifSkipped, usedInPiece).forEach(Collection::clear);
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
