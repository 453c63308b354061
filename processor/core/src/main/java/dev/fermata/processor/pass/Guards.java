package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a step that resumes find its way back to its await, by skipping forward through the user's own statements.
 * Conditions are told which way to go; {@link GuardedSections} makes blocks skip what they have already done.
 *
 * <pre>{@code
 * while (c) {                  while (state.isResuming() || c) {
 *   a; suspend 1; b;      =>     guard 0 { a } suspend 1; b;
 * }                            }
 * }</pre>
 */
final class Guards {
    private final Outline outline;
    private final Spills spills;
    private int lastAwait;

    private Guards(Machine machine) {
        this.outline = machine.outline();
        this.spills = machine.spills();
    }

    static Machine run(Machine machine) {
        return machine.withStep(new Guards(machine).guard(machine.step()));
    }

    private Sequence guard(Sequence block) {
        if (block.lastAwait() == 0) {
            return block;
        }

        List<Stmt> statements = new ArrayList<>();
        block.statements().forEach(statement -> statements.add(rewrite(statement)));
        return new GuardedSections(outline, spills, Sequence.of(statements)).join();
    }

    private Stmt rewrite(Stmt statement) {
        if (statement.lastAwait() == 0) {
            return statement;
        } else if (statement instanceof Stmt.Suspend await) {
            lastAwait = await.number();
            return await;
        } else if (statement instanceof Stmt.If choice) {
            return new Stmt.If(
                    Code.at(Marks.SKIPPING, condition(choice)), guard(choice.then()), guard(choice.otherwise()));
        } else if (statement instanceof Stmt.Loop loop && loop.testsFirst() && loop.condition() != null) {
            Code condition = Code.at(Marks.JOIN, orResuming(loop.condition()));
            return new Stmt.Loop(loop.target(), true, condition, loop.updates(), guard(loop.body()));
        } else if (statement instanceof Stmt.Switch choice) {
            // A resume reads the selector again, which is no reason to stop on its line.
            Code selector = Code.at(Marks.SKIPPING, choice.selector());
            return new Stmt.Switch(choice.target(), selector, arms(choice), choice.fallsThrough(), choice.exhaustive());
        } else if (statement instanceof Stmt.Try attempt
                && attempt.lastAwait() != attempt.body().lastAwait()) {
            throw new IllegalStateException("an await was left in a handler");
        }
        return statement.map(this::guard, code -> code);
    }

    private Code condition(Stmt.If choice) {
        int lastInThen = choice.then().lastAwait();
        if (choice.otherwise().lastAwait() == 0) {
            return orResuming(choice.condition());
        }
        Code condition = choice.condition().asOperand();
        return lastInThen == 0
                ? Code.of(outline.call(MachineMethod.IS_RUNNING), " && ", condition)
                : Code.of(
                        outline.call(MachineMethod.IS_RUNNING),
                        " ? ",
                        condition,
                        " : ",
                        Code.at(Marks.NO_LINE, outline.reaches(lastInThen)));
    }

    private Code orResuming(Code condition) {
        return Code.of(outline.call(MachineMethod.IS_RESUMING), " || ", condition.asOperand());
    }

    /** A step that resumes enters the group that it entered before, and falls through to its own. */
    private List<Stmt.Arm> arms(Stmt.Switch choice) {
        List<Stmt.Arm> groups = new ArrayList<>();
        for (Stmt.Arm group : choice.arms()) {
            Sequence body = group.body();
            boolean isPassed = choice.fallsThrough()
                    && body.lastAwait() < choice.lastAwait()
                    && lastAwait < choice.lastAwait()
                    && Reachability.lastStatement(body) >= 0
                    && Reachability.completes(body);
            Sequence rewritten = guard(body);
            groups.add(new Stmt.Arm(
                    group.label(),
                    isPassed ? Sequence.of(new Stmt.Guard(body.lastAwait(), rewritten, Sequence.EMPTY)) : rewritten));
        }
        return groups;
    }
}
