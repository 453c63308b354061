package dev.fermata.processor.ir;

import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.List;
import java.util.function.Predicate;

/** Java's rules for unreachable code (JLS 14.22), on our tree. */
public final class Reachability {
    private Reachability() {}

    /** Whether javac will hold that the statement can complete normally. */
    public static boolean completes(Stmt statement) {
        if (statement instanceof Stmt.Plain plain) {
            return plain.completes();
        } else if (statement instanceof Sequence block) {
            int last = lastStatement(block);
            return last < 0 || completes(block.statements().get(last));
        } else if (statement instanceof Stmt.If choice) {
            return completes(choice.otherwise()) || completes(choice.then());
        } else if (statement instanceof Stmt.Loop loop) {
            return (loop.condition() != null && (loop.testsFirst() || reachesTest(loop)))
                    || breaks(loop.body(), loop.target());
        } else if (statement instanceof Stmt.Switch choice) {
            return completes(choice);
        } else if (statement instanceof Stmt.Try attempt) {
            return !traps(attempt)
                    && (completes(attempt.body()) || attempt.catches().stream().anyMatch(arm -> completes(arm.body())));
        } else if (statement instanceof Stmt.Labelled labelled) {
            return completes(labelled.body()) || breaks(labelled.body(), labelled.target());
        }
        return !(statement instanceof Stmt.Break
                || statement instanceof Stmt.Continue
                || statement instanceof Stmt.Return);
    }

    private static boolean completes(Stmt.Switch choice) {
        List<Sequence> arms = choice.blocks();
        return !choice.exhaustive()
                || (choice.fallsThrough()
                        ? completes(arms.get(arms.size() - 1))
                        : arms.stream().anyMatch(Reachability::completes))
                || breaks(choice, choice.target());
    }

    /** The index of the last statement that is not a comment, or -1. */
    public static int lastStatement(Sequence block) {
        int last = block.statements().size() - 1;
        while (last >= 0 && block.statements().get(last) instanceof Stmt.Comment) {
            last--;
        }
        return last;
    }

    /** Whether any break names the target, even one that never gets there. */
    public static boolean names(Stmt statement, Target target) {
        return find(statement, isBreak(target), true);
    }

    private static boolean breaks(Stmt statement, Target target) {
        return find(statement, isBreak(target), false);
    }

    private static Predicate<Stmt> isBreak(Target target) {
        return statement ->
                statement instanceof Stmt.Break jump && jump.target().equals(target);
    }

    private static boolean reachesTest(Stmt.Loop loop) {
        return completes(loop.body())
                || find(
                        loop.body(),
                        statement -> statement instanceof Stmt.Continue jump
                                && jump.target().equals(loop.target()),
                        false);
    }

    private static boolean traps(Stmt.Try attempt) {
        return attempt.finalizer() != null && !completes(attempt.finalizer());
    }

    private static boolean find(Stmt statement, Predicate<Stmt> wanted, boolean evenTrapped) {
        if (wanted.test(statement)) {
            return true;
        }
        List<Sequence> blocks = statement.blocks();
        if (!evenTrapped && statement instanceof Stmt.Try attempt && traps(attempt)) {
            blocks = blocks.subList(blocks.size() - 1, blocks.size());
        }
        for (Sequence block : blocks) {
            for (Stmt inner : block.statements()) {
                if (find(inner, wanted, evenTrapped)) {
                    return true;
                }
            }
        }
        return statement instanceof Stmt.Plain plain
                && plain.code().jumps().stream()
                        .anyMatch(jump -> (evenTrapped || !jump.trapped()) && find(jump.block(), wanted, evenTrapped));
    }
}
