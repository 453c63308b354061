package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Lowers guards to Java. Several in a row become a switch on the resume point, and any other an {@code if}.
 *
 * <pre>{@code
 * guard 0 { a; suspend 1 }        switch (machine.resumePoint()) {
 * guard 1 { b; suspend 2 }   =>     case 0: a; suspend 1
 * c;                                case 1: b; suspend 2
 *                                   case 2: c;
 *                                 }
 * }</pre>
 */
final class Dispatch {
    /** Every level of nesting lists its resume points again, so a guard with more of them stays a comparison. */
    private static final int MOST_POINTS_IN_A_CASE = 8;

    private final Outline outline;
    private boolean hasSwitch;

    private Dispatch(Outline outline) {
        this.outline = outline;
    }

    static Machine run(Machine machine) {
        Dispatch pass = new Dispatch(machine.outline());
        Sequence step = pass.rewrite(machine.step());
        return new Machine(
                pass.hasSwitch ? machine.outline().fallingThrough() : machine.outline(), machine.spills(), step);
    }

    private Sequence rewrite(Sequence block) {
        List<Stmt> statements = block.statements();
        List<Stmt> out = new ArrayList<>();
        int at = 0;
        while (at < statements.size()) {
            int end = endOfRow(statements, at);
            if (end == at) {
                out.add(lower(statements.get(at++)));
                continue;
            }
            List<Stmt> rest = statements.subList(end, statements.size());
            boolean takesRest = isResume(rest, (Stmt.Guard) statements.get(end - 1));
            addSwitch(statements.subList(at, end), takesRest ? rest : List.of(), out);
            at = takesRest ? statements.size() : end;
        }
        return Sequence.of(out);
    }

    private Stmt lower(Stmt statement) {
        return statement instanceof Stmt.Guard guard
                ? new Stmt.If(
                        Code.at(guard.line(), outline.reaches(guard.last())), rewrite(guard.body()), Sequence.EMPTY)
                : statement.map(this::rewrite, code -> code);
    }

    /** Where the row of two or more guards that starts here ends, or the start if there is none. */
    private int endOfRow(List<Stmt> statements, int start) {
        // An async block has no declaration on which to suppress javac's warning about falling through.
        if (outline.className() == null || !(statements.get(start) instanceof Stmt.Guard first && fitsCase(first))) {
            return start;
        }
        int end = start;
        int passed = first.last();
        for (int i = start + 1; i < statements.size(); i++) {
            Stmt statement = statements.get(i);
            if (statement instanceof Stmt.Guard guard && guard.first() > passed && fitsCase(guard)) {
                passed = guard.last();
                end = i + 1;
            } else if (!(statement instanceof Stmt.Comment) && !canMoveUp(statement)) {
                break;
            }
        }
        return end;
    }

    private static boolean fitsCase(Stmt.Guard guard) {
        return guard.last() - guard.first() < MOST_POINTS_IN_A_CASE && !breaksOut(guard.body());
    }

    /** Whether it only declares a variable for later guards, and could do so before the earlier ones too. */
    private boolean canMoveUp(Stmt statement) {
        return statement instanceof Stmt.Declare declaration
                && declaration.local().clash() == Local.Clash.NONE
                && declaration.local().type().fitsField()
                && Code.at(outline.declarationLine(), declaration.local().type().zero())
                        .equals(declaration.value());
    }

    /** Whether the rest of the block ends the await that the guard starts, and so belongs next to it. */
    private static boolean isResume(List<Stmt> rest, Stmt.Guard guard) {
        int last = Reachability.lastStatement(guard.body());
        return last >= 0
                && guard.body().statements().get(last) instanceof Stmt.Suspend
                && Sequence.of(rest).lastAwait() == 0
                && rest.stream().noneMatch(part -> part instanceof Stmt.Guard || part instanceof Stmt.Define)
                && !breaksOut(Sequence.of(rest));
    }

    private void addSwitch(List<Stmt> row, List<Stmt> rest, List<Stmt> out) {
        List<Stmt.Arm> arms = new ArrayList<>();
        int line = Marks.NO_LINE;
        for (Stmt statement : row) {
            if (statement instanceof Stmt.Guard guard) {
                arms.add(new Stmt.Arm(label(guard, arms.isEmpty()), rewrite(guard.body())));
                line = Math.max(line, guard.line());
            } else if (statement instanceof Stmt.Comment) {
                Stmt.Arm before = arms.remove(arms.size() - 1);
                arms.add(new Stmt.Arm(before.label(), before.body().then(statement)));
            } else {
                out.add(statement);
            }
        }
        Sequence resume = Sequence.of(rest);
        // Only a default tells javac that nothing gets past the switch.
        boolean ends = !Reachability.completes(resume);
        if (!rest.isEmpty()) {
            arms.add(new Stmt.Arm(Code.of("case ", Sequence.of(row).lastAwait(), ends ? ": default" : ""), resume));
        }
        hasSwitch = true;
        out.add(new Stmt.Switch(Target.unlabelled(), Code.at(line, outline.call("resumePoint")), arms, true, ends));
    }

    private static Code label(Stmt.Guard guard, boolean isFirst) {
        StringJoiner points = new StringJoiner(", ", isFirst && guard.first() > 0 ? "case 0, " : "case ", "");
        IntStream.rangeClosed(guard.first(), guard.last()).forEach(point -> points.add(String.valueOf(point)));
        return Code.of(points);
    }

    /** Whether it has a {@code break} that a switch around it would capture. */
    private static boolean breaksOut(Sequence block) {
        Set<Target> inner = new HashSet<>();
        Set<Target> left = new HashSet<>();
        Walk.statements(block, statement -> {
            if (statement instanceof Stmt.Loop loop) {
                inner.add(loop.target());
            } else if (statement instanceof Stmt.Switch choice) {
                inner.add(choice.target());
            } else if (statement instanceof Stmt.Break jump && !jump.target().isLabelled()) {
                left.add(jump.target());
            }
        });
        return !inner.containsAll(left);
    }
}
