package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.type.TypeMirror;

/** Warns of a {@code catch} that swallows a cancellation. */
final class Catches {
    private final SourceFile file;
    private final Reporter report;
    private final Map<AsyncBody, Suspensions> suspensions = new HashMap<>();

    Catches(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void check(TreePath path, AsyncBody body) {
        CatchTree handler = (CatchTree) path.getLeaf();
        TryTree attempt = (TryTree) path.getParentPath().getLeaf();
        boolean isFirstToTake = attempt.getCatches().stream()
                .filter(other -> takes(other, true))
                .findFirst()
                .filter(handler::equals)
                .isPresent();
        if (isFirstToTake && !hasThrow(handler) && (takes(handler, false) || canSuspend(attempt, body))) {
            report.warn(
                    path,
                    "swallowed-cancellation",
                    "This catch takes CancelledError and never throws, so the task lives on after a cancel or a timeout."
                            + " Rethrow it, catch Exception, or clean up in finally.");
        }
    }

    private boolean canSuspend(TryTree attempt, AsyncBody body) {
        Suspensions awaits = suspensions.computeIfAbsent(body, key -> new Suspensions(file, key));
        return awaits.in(attempt.getBlock()) || awaits.inAny(attempt.getResources());
    }

    private boolean takes(CatchTree handler, boolean evenAsSupertype) {
        Tree caught = handler.getParameter().getType();
        List<? extends Tree> types =
                caught instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(caught);
        for (Tree tree : types) {
            TypeMirror type = file.type(tree);
            if (Api.is(type, Api.CANCELLED_ERROR)
                    || (evenAsSupertype && (Api.is(type, "java.lang.Error") || Api.is(type, "java.lang.Throwable")))) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasThrow(Tree tree) {
        return tree instanceof ThrowTree
                || (!Syntax.isOwnBody(tree) && Syntax.children(tree).stream().anyMatch(Catches::hasThrow));
    }
}
