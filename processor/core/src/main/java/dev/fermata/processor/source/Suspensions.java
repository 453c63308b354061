package dev.fermata.processor.source;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.YieldTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which trees of one async body hold a point where it can suspend. */
public final class Suspensions {
    private final SourceFile file;
    private final AsyncBody body;
    private final Set<Tree> holding = new HashSet<>();

    public Suspensions(SourceFile file, AsyncBody body) {
        this.file = file;
        this.body = body;
        scan(body.code());
    }

    public boolean in(@Nullable Tree tree) {
        return holding.contains(tree);
    }

    public boolean inAny(List<? extends Tree> trees) {
        return trees.stream().anyMatch(holding::contains);
    }

    private boolean scan(Tree tree) {
        if (Syntax.isOwnBody(tree)) {
            return false;
        }
        boolean holds = Intrinsic.of(file, tree).suspends()
                || (tree instanceof TryTree attempt
                        && attempt.getResources().stream().anyMatch(resource -> Api.closesAsync(file, resource)));
        for (Tree child : Syntax.children(tree)) {
            holds |= scan(child);
        }
        if (tree instanceof ReturnTree exit && !body.kind().isBlock()) {
            holds |= scanReturned(exit.getExpression());
        }
        return mark(tree, holds);
    }

    /** {@code return other()} awaits, and so does each such branch of a returned conditional. */
    private boolean scanReturned(ExpressionTree returned) {
        if (returned instanceof ParenthesizedTree inner) {
            return mark(returned, scanReturned(inner.getExpression()));
        } else if (returned instanceof ConditionalExpressionTree choice) {
            boolean first = scanReturned(choice.getTrueExpression());
            boolean second = scanReturned(choice.getFalseExpression());
            return mark(returned, first || second);
        }
        return !isFinished(file, body, returned);
    }

    private boolean mark(Tree tree, boolean holds) {
        if (holds) {
            holding.add(tree);
        }
        return holds;
    }

    /** Whether returning this gives a value at once, on every branch, as {@code result(x)} does. */
    public static boolean isFinished(SourceFile file, AsyncBody body, ExpressionTree returned) {
        ExpressionTree tree = Syntax.skipParentheses(returned);
        List<ExpressionTree> branches = branches(tree);
        if (!branches.isEmpty()) {
            return branches.stream().allMatch(branch -> isFinished(file, body, branch));
        }
        return body.kind().isEndedBy(Intrinsic.of(file, tree)) || body.factoryOf(file, tree) != null;
    }

    /** The expressions that can be the value of a conditional or a switch; none for other trees. */
    public static List<ExpressionTree> branches(ExpressionTree tree) {
        if (tree instanceof ConditionalExpressionTree choice) {
            return List.of(choice.getTrueExpression(), choice.getFalseExpression());
        }
        List<ExpressionTree> values = new ArrayList<>();
        if (tree instanceof SwitchExpressionTree choice) {
            for (CaseTree arm : choice.getCases()) {
                if (arm.getBody() instanceof ExpressionTree value) {
                    values.add(value);
                    continue;
                }
                Syntax.walk(arm, inner -> {
                    if (inner instanceof YieldTree exit) {
                        values.add(exit.getValue());
                    }
                    return !(inner instanceof ExpressionTree || Syntax.isOwnBody(inner));
                });
            }
        }
        return values;
    }
}
