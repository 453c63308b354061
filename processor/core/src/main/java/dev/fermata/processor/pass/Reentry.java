package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Lets a step that resumes find its way back to its await, by skipping forward through the user's own statements.
 * Conditions are told which way to go; {@link Pieces} makes blocks skip what they have already done.
 *
 * <pre>{@code
 * while (c) { ... }   =>   while (machine.isResuming() || c) { ... }
 * }</pre>
 */
final class Reentry {
    /** May be an operator that binds less tightly than {@code &&}. A false alarm only costs parentheses. */
    private static final Pattern LOOSE_OPERATOR = Pattern.compile("[?\\\\]|\\|\\||<<=|>>=|(?<![=!<>])=(?!=)");

    private final Frame frame;
    private final Saves saves;
    private int lastAwait;

    Reentry(Frame frame, Saves saves) {
        this.frame = frame;
        this.saves = saves;
    }

    Block run(Block block) {
        if (block.lastAwait() == 0) {
            return block;
        }
        List<List<Stmt>> rewritten = new ArrayList<>();
        block.statements().forEach(statement -> rewritten.add(rewrite(statement)));
        return new Pieces(frame, saves, block, rewritten).join();
    }

    private List<Stmt> rewrite(Stmt statement) {
        if (statement.lastAwait() == 0) {
            return List.of(statement);
        } else if (statement instanceof Stmt.Suspend await) {
            return suspension(await);
        } else if (statement instanceof Stmt.If choice) {
            return List.of(new Stmt.If(condition(choice), run(choice.then()), run(choice.otherwise())));
        } else if (statement instanceof Stmt.Loop loop && loop.testsFirst() && loop.condition() != null) {
            return List.of(
                    new Stmt.Loop(loop.target(), true, orResuming(loop.condition()), loop.updates(), run(loop.body())));
        } else if (statement instanceof Stmt.Switch choice && choice.fallsThrough()) {
            return List.of(skippingGroups(choice));
        } else if (statement instanceof Stmt.Try attempt
                && attempt.lastAwait() != attempt.body().lastAwait()) {
            throw new IllegalStateException("an await was left in a handler");
        }
        return List.of(statement.map(this::run, code -> code));
    }

    private List<Stmt> suspension(Stmt.Suspend await) {
        if (await.number() != ++lastAwait) {
            throw new IllegalStateException("awaits are out of order");
        }
        Code starts =
                Code.at(await.line(), frame.variable(), ".suspendsOn(", await.operand(), ", ", await.number(), ")");
        return List.of(
                new Stmt.Comment(await.comment(), false), new Stmt.If(starts, saves.suspension(await), Block.EMPTY));
    }

    private Code condition(Stmt.If choice) {
        int lastInThen = choice.then().lastAwait();
        if (choice.otherwise().lastAwait() == 0) {
            return orResuming(choice.condition());
        }
        Code condition = operand(choice.condition());
        return lastInThen == 0
                ? Code.of(frame.call("isRunning"), " && ", condition)
                : Code.of(frame.call("isRunning"), " ? ", condition, " : ", frame.call("reaches", lastInThen));
    }

    private Code orResuming(Code condition) {
        return Code.of(frame.call("isResuming"), " || ", operand(condition));
    }

    private static Code operand(Code condition) {
        StringBuilder text = new StringBuilder();
        condition.parts().forEach(part -> text.append(part instanceof Part.Text piece ? piece.marked() : ""));
        return LOOSE_OPERATOR.matcher(text).find() ? Code.of("(", condition, ")") : condition;
    }

    /** A step that resumes enters the group that it entered before, and falls through to its own. */
    private Stmt skippingGroups(Stmt.Switch choice) {
        List<Stmt.Arm> groups = new ArrayList<>();
        for (Stmt.Arm group : choice.arms()) {
            Block body = group.body();
            boolean isPassed = body.lastAwait() < choice.lastAwait()
                    && lastAwait < choice.lastAwait()
                    && Reachability.lastStatement(body) >= 0
                    && Reachability.completes(body);
            Block rewritten = run(body);
            Code entered = body.lastAwait() == 0 ? frame.call("isRunning") : frame.call("reaches", body.lastAwait());
            groups.add(new Stmt.Arm(
                    group.label(), isPassed ? Block.of(new Stmt.If(entered, rewritten, Block.EMPTY)) : rewritten));
        }
        return new Stmt.Switch(choice.target(), choice.selector(), groups, true, choice.exhaustive());
    }
}
