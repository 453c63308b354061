package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a generator's items out of timeouts and task groups. Between two items the consumer runs in the same task, so a
 * scope left open would cancel the consumer's code.
 */
final class Scopes {
    private static final String MESSAGE =
            "A generator can't emit inside a Timeout or TaskGroup, which would cancel its consumer's code."
                    + " Compute the item inside the block, and emit it after.";

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;

    Scopes(SourceFile file, Reporter report, Origins origins) {
        this.file = file;
        this.report = report;
        this.origins = origins;
    }

    /** Checks an {@code emit}, or a {@code return} that hands over another iterator's items. */
    void check(TreePath path, AsyncBody generator) {
        List<Tree> open = new ArrayList<>();
        for (TreePath inner = path; !inner.getLeaf().equals(generator.code()); inner = inner.getParentPath()) {
            if (inner.getParentPath().getLeaf() instanceof TryTree attempt) {
                List<? extends Tree> resources = attempt.getResources();
                Tree around = inner.getLeaf();
                int count =
                        around.equals(attempt.getBlock()) ? resources.size() : Math.max(0, resources.indexOf(around));
                open.addAll(resources.subList(0, count));
            }
        }
        if (open.stream().anyMatch(resource -> Api.isScope(file, resource))) {
            report.error(path.getLeaf(), MESSAGE);
        } else if (open.stream().anyMatch(this::mayHoldScope)) {
            report.warn(path, "emit-in-scope", MESSAGE);
        }
    }

    private boolean mayHoldScope(Tree resource) {
        ExpressionTree value =
                resource instanceof VariableTree variable ? variable.getInitializer() : (ExpressionTree) resource;
        return Api.closesAsync(file, resource)
                && origins.any(value, tree -> Api.isAny(file, file.type(tree), List.of(Api.TIMEOUT, Api.TASK_GROUP)));
    }
}
