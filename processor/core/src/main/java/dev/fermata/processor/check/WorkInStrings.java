package dev.fermata.processor.check;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/** Warns of work that only becomes text, as in {@code "Hello " + name()} without its await. */
final class WorkInStrings {
    private static final Set<String> METHODS =
            Set.of("append", "format", "formatted", "print", "printf", "println", "toString", "valueOf");
    private static final Set<String> OWNERS = Set.of(
            "java.io.PrintStream",
            "java.io.PrintWriter",
            "java.lang.IO",
            "java.lang.String",
            "java.lang.StringBuffer",
            "java.lang.StringBuilder",
            "java.util.Objects");

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;
    private final LazyWorkSources makers;

    WorkInStrings(SourceFile file, Reporter report, Origins origins, LazyWorkSources makers) {
        this.file = file;
        this.report = report;
        this.origins = origins;
        this.makers = makers;
    }

    /** Checks an operator or a call. */
    void check(TreePath path) {
        for (ExpressionTree operand : joinedBy(path.getLeaf())) {
            for (ExpressionTree value : Origins.alternatives(operand)) {
                LazyWork lost = lostWith(value, path);
                if (lost != null) {
                    report.warn(
                            new TreePath(path, value),
                            lost.key(),
                            "This " + lost.noun()
                                    + " only becomes text, so it never runs and the text lacks its value. "
                                    + lost.fixForValue());
                }
            }
        }
    }

    private @Nullable LazyWork lostWith(ExpressionTree value, TreePath join) {
        ExpressionTree stored = origins.onlyValue(value);
        LazyWork lost = makers.lostWith(stored == null ? value : stored);
        return lost == null || stored == null || isOnlyJoined((IdentifierTree) value, join) ? lost : null;
    }

    /** To log work that also runs is fine. */
    private boolean isOnlyJoined(IdentifierTree local, TreePath join) {
        Set<Tree> joined = new HashSet<>();
        Syntax.walk(join.getCompilationUnit(), tree -> {
            joinedBy(tree).forEach(operand -> joined.addAll(Origins.alternatives(operand)));
            return true;
        });
        return joined.containsAll(origins.reads(file.symbol(local)));
    }

    /** Work is no number, so a plus beside it joins strings. */
    private List<? extends ExpressionTree> joinedBy(Tree tree) {
        if (tree instanceof BinaryTree sum && tree.getKind() == Tree.Kind.PLUS) {
            return List.of(sum.getLeftOperand(), sum.getRightOperand());
        } else if (tree instanceof CompoundAssignmentTree sum && tree.getKind() == Tree.Kind.PLUS_ASSIGNMENT) {
            return List.of(sum.getExpression());
        }
        return tree instanceof MethodInvocationTree call
                        && METHODS.contains(Syntax.lastName(call.getMethodSelect()))
                        && file.element(call) instanceof ExecutableElement method
                        && OWNERS.contains(
                                Functions.owner(method).getQualifiedName().toString())
                ? call.getArguments()
                : List.of();
    }
}
