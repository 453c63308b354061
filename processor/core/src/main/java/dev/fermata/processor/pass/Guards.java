package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Spills;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a step that resumes find its way back to its await, by skipping forward through the user's own statements.
 * Conditions are told which way to go; {@link Pieces} makes blocks skip what they have already done.
 *
 * <pre>{@code
 * while (c) {                  while (machine.isResuming() || c) {
 *   a; suspend 1; b;      =>     guard 0 { a; suspend 1 } b;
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
        int firstAwait = lastAwait + 1;
        List<Stmt> statements = new ArrayList<>();
        block.statements().forEach(statement -> statements.add(rewrite(statement)));
        return new Pieces(outline, spills, Sequence.of(statements), firstAwait).join();
    }

    private Stmt rewrite(Stmt statement) {
        if (statement.lastAwait() == 0) {
            return statement;
        } else if (statement instanceof Stmt.Suspend await) {
            lastAwait = await.number();
            return await;
        } else if (statement instanceof Stmt.If choice) {
            return new Stmt.If(condition(choice), guard(choice.then()), guard(choice.otherwise()));
        } else if (statement instanceof Stmt.Loop loop && loop.testsFirst() && loop.condition() != null) {
            return new Stmt.Loop(loop.target(), true, orResuming(loop.condition()), loop.updates(), guard(loop.body()));
        } else if (statement instanceof Stmt.Switch choice && choice.fallsThrough()) {
            return skippingGroups(choice);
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
                ? Code.of(outline.call("isRunning"), " && ", condition)
                : Code.of(outline.call("isRunning"), " ? ", condition, " : ", outline.call("reaches", lastInThen));
    }

    private Code orResuming(Code condition) {
        return Code.of(outline.call("isResuming"), " || ", condition.asOperand());
    }

    /** A step that resumes enters the group that it entered before, and falls through to its own. */
    private Stmt skippingGroups(Stmt.Switch choice) {
        List<Stmt.Arm> groups = new ArrayList<>();
        for (Stmt.Arm group : choice.arms()) {
            Sequence body = group.body();
            boolean isPassed = body.lastAwait() < choice.lastAwait()
                    && lastAwait < choice.lastAwait()
                    && Reachability.lastStatement(body) >= 0
                    && Reachability.completes(body);
            Sequence rewritten = guard(body);
            Code entered = outline.reaches(body.lastAwait());
            groups.add(new Stmt.Arm(
                    group.label(),
                    isPassed ? Sequence.of(new Stmt.If(entered, rewritten, Sequence.EMPTY)) : rewritten));
        }
        return new Stmt.Switch(choice.target(), choice.selector(), groups, true, choice.exhaustive());
    }
}
